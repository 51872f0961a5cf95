use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};
use crate::syntax::core_methods::Behaviour;
use crate::syntax::nodes::{is_string, last_expression};
use crate::syntax::views::{Call, Conditional};

pub const OPERATOR: Operator = Operator {
    name: "body",
    summary: "A method's body becomes `nil`, or a value that fits it: `true` and `false` for a predicate, an empty string, array or hash where it returns one",
    availability: Availability::Default,
    examples: &[("def total = net + tax", "def total = nil"), ("def names = users.map(&:name)", "def names = []")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    let Some(method) = site.body_of() else { return Vec::new() };
    let values = if method.name.ends_with('?') {
        vec!["true", "false"]
    } else {
        let fitting = empty_result_of(method.name).or_else(|| empty_value_like(site.node));
        let present = if site.text(site.node) == b"''" { b"\"\"" } else { site.text(site.node) };
        vec![fitting.filter(|value| value.as_bytes() != present).unwrap_or("nil")]
    };
    values.into_iter().map(|value| replace_body(site, value).of_kind(EditKind::ReplaceBody)).collect()
}

fn replace_body(site: Site, value: &'static str) -> Change {
    let change = site.replace(value).described(format!("replaced the body of `{}` with `{value}`", site.subject()));
    match site.node {
        // A literal raises nothing, so the handlers might as well be gone.
        Node::Rescue(rescue) if rescue.else_l.is_none() => match &rescue.body {
            Some(guarded) => change.acting_as(guarded, value),
            None => change.unswappable(),
        },
        Node::Rescue(_) | Node::Ensure(_) => change.unswappable(),
        _ => change,
    }
}

fn empty_value_like(body: &Node) -> Option<&'static str> {
    match last_expression(body) {
        string if is_string(string) => Some("\"\""),
        Node::Array(_) => Some("[]"),
        Node::Hash(_) => Some("{}"),
        Node::Rescue(rescue) => empty_value_like(rescue.body.as_ref()?),
        Node::Ensure(ensure) => empty_value_like(ensure.body.as_ref()?),
        Node::OrAsgn(memo) => empty_value_like(&memo.value),
        Node::Return(exit) if exit.args.len() == 1 => empty_value_like(&exit.args[0]),
        other => match Conditional::of(other) {
            Some(conditional) => {
                let value = empty_value_like(conditional.if_true?)?;
                (empty_value_like(conditional.if_false?)? == value).then_some(value)
            }
            None => empty_result_of(Call::through_block(other)?.name),
        },
    }
}

fn empty_result_of(method: &str) -> Option<&'static str> {
    let kinds = [(Behaviour::ReturnsString, "\"\""), (Behaviour::ReturnsArray, "[]"), (Behaviour::ReturnsHash, "{}")];
    kinds.into_iter().find(|(behaviour, _)| behaviour.describes(method)).map(|(_, value)| value)
}
