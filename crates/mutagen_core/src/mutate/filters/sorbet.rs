use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::syntax::views::{Block, Call};

pub const FILTER: Filter = Filter {
    name: "sorbet",
    summary: "Sorbet signatures and types",
    examples: &[("sig { void.checked(false) }", "sig { void.checked(true) }")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let is_signature = |node: &Node| {
        Block::of(node).and_then(|block| Call::of(block.call)).is_some_and(|call| match call.name {
            "sig" => call.receiver.is_none_or(|receiver| candidate.site.text(receiver).starts_with(b"T::")),
            name => matches!(name, "type_member" | "type_template"),
        })
    };
    let is_type = |around: &Node| {
        let Some(call) = Call::through_block(around).filter(is_on_t) else { return false };
        let holds_change = |argument: &Node| candidate.site.outwards().any(|site| site.is(argument));
        matches!(call.name, "type_alias" | "bind" | "absurd") && !call.receiver.is_some_and(holds_change)
            || call.arguments.iter().skip(1).any(holds_change)
    };
    candidate.site.outwards().any(|site| is_signature(site.node) || is_type(site.node))
}

fn is_on_t(call: &Call) -> bool {
    matches!(call.receiver, Some(Node::Const(receiver)) if receiver.name == "T")
}
