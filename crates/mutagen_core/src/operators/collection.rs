use lib_ruby_parser::Node;

use super::{Availability, Operator};
use crate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "collection",
    summary: "A hash pair, a keyword argument or an array element is dropped",
    availability: Availability::OptIn,
    examples: &[("[net, tax]", "[net]"), ("{ id: id, name: name }", "{ name: name }")],
    changes,
};

fn changes(site: &Site) -> Vec<Change> {
    match site.parent_node() {
        Some(Node::Array(_) | Node::Hash(_) | Node::Kwargs(_)) => site.remove_item().into_iter().collect(),
        _ => Vec::new(),
    }
}
