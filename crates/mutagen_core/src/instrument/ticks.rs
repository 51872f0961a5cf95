//! Counts the iterations of loops that a mutant could make endless, so that a runaway is stopped early.

use lib_ruby_parser::Node;

use super::code::{Code, Layer, Wrap};
use crate::syntax::core_methods::Behaviour;
use crate::syntax::nodes::{range, without_parentheses};
use crate::syntax::tree::Tree;
use crate::syntax::views::{Block, Call};

const TICK: &str = "::MutagenWorker.tick";

pub fn of(tree: &Tree) -> Vec<Wrap> {
    tree.nodes().filter_map(|(_, node)| tick(node)).collect()
}

fn tick(node: &Node) -> Option<Wrap> {
    match node {
        Node::While(inner) => Some(before_condition(&inner.cond)),
        Node::WhilePost(inner) => Some(before_condition(&inner.cond)),
        Node::Until(inner) => Some(before_condition(&inner.cond)),
        Node::UntilPost(inner) => Some(before_condition(&inner.cond)),
        Node::Retry(_) | Node::Redo(_) => Some(around(node, format!("({TICK}; "))),
        Node::For(inner) if may_not_end(&inner.iteratee) => Some(in_body(inner.body.as_deref(), inner.end_l.begin)),
        Node::Block(block) if may_not_end(&block.call) => Some(in_body(block.body.as_deref(), block.end_l.begin)),
        Node::Numblock(block) if may_not_end(&block.call) => Some(in_body(Some(&block.body), block.end_l.begin)),
        _ => None,
    }
}

/// After `&&`, a regexp or a range is still read as a condition; after `;` it would not be.
fn before_condition(condition: &Node) -> Wrap {
    around(condition, format!("({TICK}; true) && ("))
}

fn around(node: &Node, open: String) -> Wrap {
    Wrap { range: range(node), layer: Layer::Context, open: Code::new(open), close: Code::new(")") }
}

fn in_body(body: Option<&Node>, end: usize) -> Wrap {
    Wrap::first_in(body, end, Code::new(TICK))
}

fn may_not_end(chain: &Node) -> bool {
    std::iter::successors(Some(chain), |&link| receiver(link)).any(|link| match without_parentheses(link) {
        Node::Irange(inner) => inner.right.as_deref().is_none_or(is_no_limit),
        Node::Erange(inner) => inner.right.as_deref().is_none_or(is_no_limit),
        Node::Send(send) if send.args.iter().any(is_infinity) => true,
        link => Call::of(link).is_some_and(|call| Behaviour::MayYieldForever.describes(call.name)),
    })
}

fn receiver(link: &Node) -> Option<&Node> {
    Block::of(link).map(|block| block.call).or_else(|| Call::of(link)?.receiver)
}

fn is_no_limit(end: &Node) -> bool {
    matches!(end, Node::Nil(_)) || is_infinity(end)
}

fn is_infinity(node: &Node) -> bool {
    matches!(node, Node::Const(constant) if constant.name == "INFINITY")
}
