use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "statement",
    summary: "In a method, block or template, a call or a write to an instance variable is deleted",
    availability: Availability::Default,
    examples: &[("def pay; charge; notify; end", "def pay; ; notify; end")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    let applies = (is_call(site.node) || writes_state(site.node))
        && site.is_statement()
        && site.is_in_routine()
        && !site.is_printed();
    applies.then(|| site.remove_statement().of_kind(EditKind::RemoveStatement)).into_iter().collect()
}

/// Operators other than `<<` only compute a value, and have mutants of their own.
fn is_call(node: &Node) -> bool {
    let is_operator =
        |name: &str| name != "<<" && name.starts_with(|first: char| first.is_ascii_punctuation() && first != '_');
    match node {
        Node::Super(_) | Node::ZSuper(_) | Node::Yield(_) => true,
        Node::Block(block) => is_call(&block.call),
        Node::Numblock(block) => is_call(&block.call),
        _ => Call::of(node).is_some_and(|call| !is_operator(call.name)),
    }
}

fn writes_state(node: &Node) -> bool {
    let is_state = |target: &Node| writes_state(target) || Call::of(target).is_some();
    match node {
        Node::Ivasgn(_) | Node::IndexAsgn(_) => true,
        Node::OpAsgn(assignment) => is_state(&assignment.recv),
        Node::OrAsgn(assignment) => is_state(&assignment.recv),
        Node::AndAsgn(assignment) => is_state(&assignment.recv),
        Node::Masgn(assignment) => writes_state(&assignment.lhs),
        Node::Mlhs(targets) => targets.items.iter().all(is_state),
        _ => false,
    }
}
