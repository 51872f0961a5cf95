use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "safe_navigation",
    summary: "`&.` becomes `.`",
    availability: Availability::OptIn,
    examples: &[("user&.name", "user.name")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    match site.node {
        Node::CSend(call) => vec![site.replace_part(call.dot_l.to_range(), ".")],
        _ => Vec::new(),
    }
}
