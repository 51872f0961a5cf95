use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::{range, subtree};

pub const OPERATOR: Operator = Operator {
    name: "operand",
    summary: "In a condition, what follows a `&&` or a `||` is dropped",
    availability: Availability::DefaultInRails,
    examples: &[("ship if paid? && packed?", "ship if paid?")],
    changes,
};

/// The left side often guards the right, which would only raise without it. So would a read of a lost local.
fn changes(site: Site) -> Vec<Change> {
    let is_logic = |site: &Site| matches!(site.node, Node::And(_) | Node::Or(_) | Node::Begin(_));
    let in_condition = site.outwards().take_while(is_logic).any(|site| site.condition_of().is_some());
    let Some(binary) = site.binary().filter(|_| in_condition) else { return Vec::new() };
    if subtree(binary.right).any(|node| matches!(node, Node::Lvasgn(_))) {
        return Vec::new();
    }
    let removal = site.remove_part(binary.token.begin..site.range().end);
    vec![Change { range: range(binary.left).end..site.range().end, ..removal }]
}
