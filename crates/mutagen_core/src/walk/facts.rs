//! What the conditions on the way to a node have already established.

use lib_ruby_parser::Node;

use super::Site;
use super::syntax::{Block, Call, Conditional, Method, holds, last_expression, subtree};

#[derive(Clone, Copy)]
pub enum Fact<'a> {
    /// The condition was truthy, or else falsy.
    Tested { condition: &'a Node, outcome: bool },
    /// A `case` took the arm that has only this pattern.
    Matched { value: &'a Node, pattern: &'a Node },
}

impl<'a> Fact<'a> {
    /// Looks through `!` and parentheses, and into `&&` and `||` where the outcome settles both sides.
    pub fn implied_by(condition: &'a Node, outcome: bool) -> Vec<Self> {
        let both = |left, right| [Self::implied_by(left, outcome), Self::implied_by(right, outcome)].concat();
        match (condition, Call::of(condition)) {
            (Node::And(it), _) if outcome => both(&it.lhs, &it.rhs),
            (Node::Or(it), _) if !outcome => both(&it.lhs, &it.rhs),
            (Node::Begin(list), _) if list.statements.len() == 1 => Self::implied_by(&list.statements[0], outcome),
            (_, Some(Call { name: "!", receiver: Some(negated), .. })) => Self::implied_by(negated, !outcome),
            _ => vec![Self::Tested { condition, outcome }],
        }
    }

    fn end(&self) -> usize {
        let (Self::Tested { condition: last, .. } | Self::Matched { pattern: last, .. }) = self;
        last.expression().end
    }
}

impl<'a> Site<'a> {
    /// From the branches around the node and the guards before it. A block or a loop may run again or later, when they
    /// no longer hold, so nothing outside one counts.
    pub fn facts(&self) -> Vec<Fact<'a>> {
        let runs_once = |site: &&Site| !site.parent.is_some_and(|parent| parent.repeats_or_defers(site));
        self.outwards().take_while(runs_once).flat_map(Site::facts_from_parent).collect()
    }

    /// The code that may have run since the fact was established, and so may have overturned it.
    pub fn code_since(&self, fact: &Fact) -> impl Iterator<Item = &'a Node> + use<'a> {
        let end = self.range().start;
        // The condition of a modifier runs first, but stands after its statement.
        let modified = self.outwards().find(|site| site.parent.is_some_and(|parent| parent.range().end >= fact.end()));
        let start = modified.filter(|_| fact.end() > end).map_or(fact.end(), |statement| statement.range().start);
        let around = self.scope().unwrap_or(self.root()).node;
        subtree(around).filter(move |node| start <= node.expression().begin && node.expression().end <= end)
    }

    /// Whether `child` is part of this loop or `rescue` with a `retry`, or the body of this block or method.
    pub fn repeats_or_defers(&self, child: &Site) -> bool {
        match self.node {
            Node::While(_) | Node::WhilePost(_) | Node::Until(_) | Node::UntilPost(_) | Node::For(_) => true,
            Node::Rescue(rescue) => {
                rescue.rescue_bodies.iter().flat_map(subtree).any(|it| matches!(it, Node::Retry(_)))
            }
            other => Method::of(other).is_some() || Block::of(other).is_some_and(|block| !child.is(block.call)),
        }
    }

    fn facts_from_parent(&self) -> Vec<Fact<'a>> {
        let Some(parent) = self.parent else { return Vec::new() };
        match (parent.node, parent.parent_node()) {
            (Node::And(both), _) if self.is(&both.rhs) => Fact::implied_by(&both.lhs, true),
            (Node::Or(either), _) if self.is(&either.rhs) => Fact::implied_by(&either.lhs, false),
            (Node::Begin(list), _) => {
                list.statements.iter().take_while(|earlier| !self.is(earlier)).flat_map(facts_after_guard).collect()
            }
            (Node::When(arm), Some(Node::Case(case))) if holds(&arm.body, self.node) => {
                match (case.expr.as_deref(), &arm.patterns[..]) {
                    (Some(value), [pattern]) => vec![Fact::Matched { value, pattern }],
                    _ => Vec::new(),
                }
            }
            (other, _) => Conditional::of(other).filter(|it| !self.is(it.condition)).map_or(Vec::new(), |choice| {
                Fact::implied_by(choice.condition, choice.if_true.is_some_and(|branch| self.is(branch)))
            }),
        }
    }
}

fn facts_after_guard(statement: &Node) -> Vec<Fact<'_>> {
    match Conditional::of(statement) {
        Some(guard) if guard.if_true.is_some_and(leaves) => Fact::implied_by(guard.condition, false),
        Some(guard) if guard.if_false.is_some_and(leaves) => Fact::implied_by(guard.condition, true),
        _ => Vec::new(),
    }
}

fn leaves(branch: &Node) -> bool {
    let last = last_expression(branch);
    matches!(last, Node::Return(_) | Node::Next(_) | Node::Break(_)) || Call::of(last).is_some_and(|it| it.raises())
}
