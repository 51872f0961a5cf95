use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "boolean",
    summary: "`&&` ↔ `||`, `and` ↔ `or`, `true` ↔ `false`",
    availability: Availability::Default,
    examples: &[("a || b || c", "(a || b) && c"), ("cache = true", "cache = false")],
    changes,
};

const COUNTERPARTS: &[(&str, &str)] = &[("&&", "||"), ("||", "&&"), ("and", "or"), ("or", "and")];

fn changes(site: Site) -> Vec<Change> {
    match site.node {
        Node::True(_) => vec![site.replace("false")],
        Node::False(_) => vec![site.replace("true")],
        Node::And(_) | Node::Or(_) => site.replace_operator(COUNTERPARTS),
        _ => Vec::new(),
    }
}
