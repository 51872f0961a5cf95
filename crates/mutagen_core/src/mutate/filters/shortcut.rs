use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::core_methods::{Behaviour, CONVERSIONS};
use crate::syntax::nodes::{statements, subtree};
use crate::syntax::views::{Call, Conditional};

pub const FILTER: Filter = Filter {
    name: "shortcut",
    summary: "Never taking a shortcut to what the rest of the code gives anyway: for an empty collection, or for a value that needs no conversion",
    examples: &[
        ("def ids; return [] if rows.empty?; rows.map(&:id); end", "def ids; return [] if false; rows.map(&:id); end"),
        ("id.is_a?(String) ? id : id.to_s", "false ? id : id.to_s"),
    ],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    Shortcut::skipped_by(candidate).is_some_and(|it| it.gives_same(it.rest))
}

struct Shortcut<'a> {
    site: Site<'a>,
    /// The code of the value that the condition asks about.
    value: &'a [u8],
    input: Input<'a>,
    /// What runs when the shortcut is not taken.
    rest: &'a [Node],
}

enum Input<'a> {
    EmptyArray,
    EmptySum,
    Converted { class: &'a str, method: &'a str },
}

impl<'a> Shortcut<'a> {
    fn skipped_by(candidate: &Candidate<'a>) -> Option<Self> {
        let site = candidate.site;
        let guard = site.condition_of()?;
        let (question, taken, other, avoided_by) = match site.call()? {
            Call { name: "!", receiver, .. } => (Call::of(receiver?)?, guard.if_false, guard.if_true, true),
            question => (question, guard.if_true, guard.if_false, false),
        };
        let (early, rest) = match (taken, other) {
            (Some(Node::Return(exit)), None) => (Some(exit.args.first()?), statements_after(site.parent()?)?),
            (_, other) => (taken, statements(other?)),
        };
        let value = site.text(question.receiver?);
        let input = match (question.name, question.arguments, early.map(|early| site.text(early))) {
            ("empty?", [], Some(b"[]")) => Input::EmptyArray,
            ("empty?", [], Some(b"0")) => Input::EmptySum,
            (.., early) => {
                let (class, method) = conversion_asked_for(&question)?;
                let is_kept = early.map_or(matches!(rest, [Node::Lvasgn(_)]), |early| early == value);
                is_kept.then_some(Input::Converted { class, method })?
            }
        };
        candidate.is(EditKind::ForceCondition(avoided_by)).then_some(Self { site, value, input, rest })
    }

    /// Whether every way through these statements ends in the shortcut's value, and does nothing else.
    fn gives_same(&self, body: &[Node]) -> bool {
        let Some((last, before)) = body.split_last() else { return false };
        let branch_gives_same = |branch: Option<&Node>| branch.is_some_and(|it| self.gives_same(statements(it)));
        before.iter().all(|statement| self.only_prepares(statement))
            && match (last, Conditional::of(last)) {
                (_, Some(choice)) if self.asks_about_all(choice.condition) => branch_gives_same(choice.if_true),
                (_, Some(choice)) if self.asks_for_other_class(choice.condition) => branch_gives_same(choice.if_false),
                (_, Some(choice)) => {
                    choice.only_asks()
                        && !self.is_used_in(choice.condition)
                        && branch_gives_same(choice.if_true)
                        && branch_gives_same(choice.if_false)
                }
                (Node::KwBegin(list), _) => self.gives_same(&list.statements),
                (Node::Rescue(rescue), _) => rescue.else_.is_none() && branch_gives_same(rescue.body.as_deref()),
                (Node::Lvasgn(write), _) => {
                    write.name.as_bytes() == self.value && branch_gives_same(write.value.as_deref())
                }
                _ => Call::through_block(last).is_some_and(|call| self.is_same_result(call)),
            }
    }

    fn is_same_result(&self, call: Call) -> bool {
        let keeps_empty = |call: Call| {
            let mut links = call.chain().take_while(|link| Behaviour::KeepsEmpty.describes(link.name));
            links.any(|link| self.is_value(link.receiver))
        };
        match self.input {
            Input::EmptyArray => keeps_empty(call),
            Input::EmptySum => {
                call.name == "sum"
                    && matches!(call.arguments, [] | [Node::BlockPass(_)])
                    && (self.is_value(call.receiver) || call.chain().nth(1).is_some_and(keeps_empty))
            }
            Input::Converted { class, method } => match call.arguments {
                [] => call.name == method && self.is_value_or_its_text(call.receiver),
                [argument] => call.name == class && self.is_value_or_its_text(Some(argument)),
                _ => false,
            },
        }
    }

    fn only_prepares(&self, statement: &Node) -> bool {
        let Node::Lvasgn(write) = statement else { return false };
        if write.name.as_bytes() == self.value {
            matches!(self.input, Input::Converted { .. }) && self.is_value_or_its_text(write.value.as_deref())
        } else {
            !self.is_used_in(statement)
        }
    }

    /// `all?` holds for an empty collection.
    fn asks_about_all(&self, condition: &Node) -> bool {
        !matches!(self.input, Input::Converted { .. })
            && Call::through_block(condition).is_some_and(|call| call.name == "all?" && self.is_value(call.receiver))
    }

    /// No value belongs to two of the classes in `CONVERSIONS`.
    fn asks_for_other_class(&self, condition: &Node) -> bool {
        let (Input::Converted { class, .. }, Some(question)) = (&self.input, Call::of(condition)) else { return false };
        self.is_value(question.receiver) && conversion_asked_for(&question).is_some_and(|(other, _)| other != *class)
    }

    fn is_value(&self, node: Option<&Node>) -> bool {
        node.is_some_and(|node| self.site.text(node) == self.value)
    }

    fn is_value_or_its_text(&self, node: Option<&Node>) -> bool {
        self.is_value(node) || node.and_then(Call::of).is_some_and(|it| it.name == "to_s" && self.is_value(it.receiver))
    }

    fn is_used_in(&self, code: &Node) -> bool {
        subtree(code).any(|node| self.is_value(Some(node)))
    }
}

fn conversion_asked_for(question: &Call) -> Option<(&'static str, &'static str)> {
    let ("is_a?" | "kind_of?" | "instance_of?", [Node::Const(class)]) = (question.name, question.arguments) else {
        return None;
    };
    CONVERSIONS.iter().copied().find(|(name, _)| *name == class.name)
}

/// The rest of the method's body.
fn statements_after<'a>(statement: Site<'a>) -> Option<&'a [Node]> {
    let list = statements(statement.parent().filter(|parent| parent.body_of().is_some())?.node);
    Some(&list[list.iter().position(|other| statement.is(other))? + 1..])
}
