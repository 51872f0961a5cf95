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
    let is_type_argument = candidate.site.outwards().any(|site| {
        let call = site.parent_node().and_then(Call::of).filter(is_on_t);
        call.is_some_and(|call| call.arguments.iter().skip(1).any(|argument| site.is(argument)))
    });
    is_type_argument
        || candidate.site.outwards().any(|site| is_signature(site.node))
        || candidate.is_in_call(|call| is_on_t(call) && matches!(call.name, "type_alias" | "bind" | "absurd"))
}

fn is_on_t(call: &Call) -> bool {
    matches!(call.receiver, Some(Node::Const(receiver)) if receiver.name == "T")
}
