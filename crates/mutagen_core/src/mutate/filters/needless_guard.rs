use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::core_methods::Behaviour;
use crate::syntax::nodes::{is_string, statements, subtree};
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "needless_guard",
    summary: "Always running a statement that does nothing where its guard skips it: adding or walking something empty, deleting an absent key, making a folder that is there, or writing what a variable already holds",
    examples: &[
        ("all.concat(rows) unless rows.empty?; all", "all.concat(rows) unless false; all"),
        ("@size = size if @size != size; draw", "@size = size if true; draw"),
    ],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let (Some(guard), Some(site)) = (candidate.site.condition_of(), candidate.site.parent()) else { return false };
    let (statement, skipped_when) = match (guard.if_true, guard.if_false) {
        (Some(statement), None) => (statement, false),
        (None, Some(statement)) => (statement, true),
        _ => return false,
    };
    candidate.is(EditKind::ForceCondition(!skipped_when))
        && site.is_value_unused()
        && guard.only_asks()
        && !subtree(guard.condition).any(|node| matches!(node, Node::CSend(_)))
        && Call::through_block(statement).and_then(|call| call.receiver).is_none_or(only_reads)
        && does_nothing(site, statement, guard.condition, skipped_when)
}

fn only_reads(receiver: &Node) -> bool {
    let is_reader = |call: Call| call.receiver.is_none() && call.arguments.is_empty() && !call.name.ends_with('!');
    matches!(receiver, Node::Lvar(_) | Node::Ivar(_) | Node::Const(_)) || Call::of(receiver).is_some_and(is_reader)
}

/// Whenever the condition has this outcome.
fn does_nothing(site: Site, statement: &Node, condition: &Node, outcome: bool) -> bool {
    let question = Call::of(condition).and_then(|call| Some((call.receiver?, call.name, call.arguments)));
    match (question, outcome) {
        (Some((negated, "!", [])), _) => does_nothing(site, statement, negated, !outcome),
        (Some((value, "empty?", [])), true) => ignores_empty(site, statement, value),
        (Some((size, ">", [bound])), false) if site.text(bound) == b"0" => Call::of(size).is_some_and(|size| {
            matches!((size.name, size.arguments), ("size" | "length" | "count", []))
                && size.receiver.is_some_and(|value| ignores_empty(site, statement, value))
        }),
        (Some((Node::Const(_), "exist?" | "directory?", [path])), true) => Call::of(statement).is_some_and(|call| {
            matches!(call.name, "mkdir_p" | "makedirs" | "mkpath")
                && matches!(call.arguments, [made] if is_same(site, Some(made), path))
        }),
        (Some((left, "==", [right])), true) | (Some((left, "!=", [right])), false) => {
            matches!(site.text(right), b"\"\"" | b"''") && ignores_empty(site, statement, left)
                || copies(site, statement, left, right)
                || copies(site, statement, right, left)
        }
        (Some((hash, "key?" | "has_key?", [key])), false) => Call::of(statement).is_some_and(|call| {
            call.name == "delete" && is_same(site, call.receiver, hash) && is_same(site, call.arguments.first(), key)
        }),
        _ => false,
    }
}

fn ignores_empty(site: Site, statement: &Node, empty: &Node) -> bool {
    let Some(call) = Call::through_block(statement) else { return false };
    match (call.name, call.arguments) {
        ("concat" | "merge!", [added]) => is_same(site, Some(added), empty),
        // An array would gain an element.
        ("<<", [added]) => is_same(site, Some(added), empty) && call.receiver.is_some_and(|it| holds_text(site, it)),
        (name, _) => Behaviour::Walks.describes(name) && is_same(site, call.receiver, empty),
    }
}

fn holds_text(site: Site, variable: &Node) -> bool {
    let is_text = |value: &Node| {
        is_string(
            Call::of(value).filter(|it| matches!(it.name, "+@" | "dup")).and_then(|it| it.receiver).unwrap_or(value),
        )
    };
    only_earlier_value(site, site.text(variable)).is_some_and(is_text)
}

fn copies(site: Site, statement: &Node, source: &Node, target: &Node) -> bool {
    assignment(statement)
        .is_some_and(|(name, value)| name.as_bytes() == site.text(target) && is_same(site, value, source))
}

/// What the method has put in the variable, if it has done so just once, and on every way here.
fn only_earlier_value<'a>(site: Site<'a>, variable: &[u8]) -> Option<&'a Node> {
    let body = site.method()?.body?;
    let is_earlier_write = |node: &&Node| {
        node.expression().end <= site.range().start
            && assignment(node).is_some_and(|(name, _)| name.as_bytes() == variable)
    };
    let write = statements(body).iter().find(is_earlier_write)?;
    assignment(write)?.1.filter(|_| subtree(body).filter(is_earlier_write).count() == 1)
}

fn is_same(site: Site, one: Option<&Node>, other: &Node) -> bool {
    one.is_some_and(|one| site.text(one) == site.text(other))
}

/// The local or instance variable that an assignment writes, and the value. `||=` and its kin give none.
fn assignment(node: &Node) -> Option<(&str, Option<&Node>)> {
    match node {
        Node::Lvasgn(write) => Some((&write.name, write.value.as_deref())),
        Node::Ivasgn(write) => Some((&write.name, write.value.as_deref())),
        _ => None,
    }
}
