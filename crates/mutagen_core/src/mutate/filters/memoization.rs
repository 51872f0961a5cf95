use lib_ruby_parser::Node;
use lib_ruby_parser::nodes::OrAsgn;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::{last_expression, statements, subtree, symbol_name};
use crate::syntax::views::{Call, Conditional, Method};

pub const FILTER: Filter = Filter {
    name: "memoization",
    summary: "Edits that only make a memoized value be computed again",
    examples: &[
        ("def rate = @rate ||= fetch", "def rate = @rate = fetch"),
        (
            "def rate; return @rate if defined?(@rate); @rate = fetch; end",
            "def rate; return @rate if false; @rate = fetch; end",
        ),
    ],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    match (candidate.change.kind, site.node) {
        (EditKind::ReplaceAssignmentOperator, Node::OrAsgn(memo)) => {
            is_cache(&memo.recv) && !is_empty_store(&memo.value) && is_read(site) && !holds_state(site, memo)
                || holds_memos(site, &memo.recv)
        }
        (EditKind::ForceCondition(outcome), _) => {
            site.condition_of().is_some_and(|guard| skips_guard(site, &guard, outcome).unwrap_or(false))
        }
        _ => false,
    }
}

/// An instance or class variable, or an entry of something other than a local variable.
fn is_cache(target: &Node) -> bool {
    match target {
        Node::Ivasgn(_) | Node::Cvasgn(_) | Node::Gvasgn(_) => true,
        Node::IndexAsgn(entry) => !matches!(*entry.recv, Node::Lvar(_)),
        _ => false,
    }
}

/// Computing it again would lose something: what a writer has set, what has been put into it, or a singleton's identity.
fn holds_state(site: Site, memo: &OrAsgn) -> bool {
    let Node::Ivasgn(variable) = &*memo.recv else { return false };
    let is_singleton = Call::of(&memo.value).is_some_and(|call| call.name == "new" && call.receiver.is_none());
    is_singleton || site.file.instance_variables().is_changed(&variable.name)
}

/// `@rates ||= {}`, where the file uses `@rates` only as in `@rates[key] ||= fetch`, to give a method its value.
fn holds_memos(site: Site, target: &Node) -> bool {
    let (Node::Ivasgn(store), Some(body)) = (target, site.method().and_then(|method| method.body)) else {
        return false;
    };
    let is_store = |node: &Node| matches!(node, Node::Ivar(read) if read.name == store.name);
    let Node::OrAsgn(memo) = last_expression(body) else { return false };
    matches!(&*memo.recv, Node::IndexAsgn(entry) if is_store(&entry.recv))
        && !is_empty_store(&memo.value)
        && site.file.instance_variables().reads(&store.name) == 1
}

/// `@items ||= []`, `@count ||= 0` and `@owner ||= nil` hold state, which `=` would lose.
fn is_empty_store(value: &Node) -> bool {
    match value {
        Node::Array(array) => array.elements.is_empty(),
        Node::Hash(hash) => hash.pairs.is_empty(),
        Node::Int(_) | Node::Nil(_) => true,
        _ => Call::through_block(value).is_some_and(|call| {
            let is_store = |name: &str| matches!(name, "Array" | "Hash" | "Set");
            call.name == "new" && matches!(call.receiver, Some(Node::Const(class)) if is_store(&class.name))
        }),
    }
}

/// A memo is there for its value. One in mid-method or in `initialize` sets a default instead.
fn is_read(site: Site) -> bool {
    let mut within_method = site.outwards().take_while(|site| Method::of(site.node).is_none());
    let is_dropped = site.is_statement() && within_method.any(Site::has_next_statement);
    !is_dropped && site.method().is_none_or(|method| method.name != "initialize")
}

/// `return @x if defined?(@x)` never returning, or `@x = y unless @x` always assigning.
fn skips_guard(site: Site, guard: &Conditional, outcome: bool) -> Option<bool> {
    let (variable, means_known) = tested_variable(guard.condition)?;
    let (if_known, if_unknown) =
        if means_known { (guard.if_true, guard.if_false) } else { (guard.if_false, guard.if_true) };
    let is_variable = |node: &Node| matches!(node, Node::Ivar(read) if read.name == variable);
    let assigns = |node: &Node| matches!(node, Node::Ivasgn(write) if write.name == variable && !write.value.as_deref().is_some_and(is_empty_store));
    let is_memo = match if_known {
        Some(Node::Return(exit)) => {
            exit.args.first().is_some_and(is_variable) && subtree(site.method()?.body?).any(assigns)
        }
        Some(other) if !is_variable(other) => false,
        _ => statements(if_unknown?).last().is_some_and(assigns),
    };
    Some(is_memo && outcome != means_known)
}

/// The variable that a condition looks at, and whether true means that it has a value.
fn tested_variable(condition: &Node) -> Option<(&str, bool)> {
    match condition {
        Node::Ivar(variable) => Some((&variable.name, true)),
        Node::Defined(defined) => tested_variable(&defined.value),
        Node::Begin(list) if list.statements.len() == 1 => tested_variable(&list.statements[0]),
        _ => match Call::of(condition)? {
            Call { name: "!" | "nil?", receiver, .. } => tested_variable(receiver?).map(|(name, known)| (name, !known)),
            Call { name: "instance_variable_defined?", arguments: [name], .. } => Some((symbol_name(name)?, true)),
            _ => None,
        },
    }
}
