use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "range",
    summary: "`..` ↔ `...`",
    availability: Availability::OptIn,
    examples: &[("1..limit", "1...limit")],
    changes,
};

/// An endless range has the same members either way.
fn changes(site: Site) -> Vec<Change> {
    match site.node {
        Node::Irange(range) if range.right.is_some() => vec![site.replace_part(range.operator_l.to_range(), "...")],
        Node::Erange(range) if range.right.is_some() => vec![site.replace_part(range.operator_l.to_range(), "..")],
        _ => Vec::new(),
    }
}
