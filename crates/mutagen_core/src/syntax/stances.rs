//! Where an expression in parentheses can stand and mean what the code there means.

use lib_ruby_parser::Node;
use lib_ruby_parser::nodes::{Rescue, Send};

use super::nodes::{holds, is, without_parentheses};
use super::tree::Tree;
use super::views::{Block, Call};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Value,
    /// A whole condition, of which only the truthiness counts.
    Test,
    /// An operand of a condition. Here too a regexp matches `$_`, and a range is a flip-flop.
    PartOfTest,
    /// Must stay as written, though its children need not.
    Fixed,
    /// Must stay as written, with all below it.
    Sealed,
}

pub struct Stances<'a> {
    tree: &'a Tree<'a>,
    stances: Vec<Stance>,
}

impl<'a> Stances<'a> {
    pub fn of(tree: &'a Tree<'a>) -> Self {
        let stances = tree.inherit(Stance::Fixed, |outer, parent, child| {
            if outer == Stance::Sealed { outer } else { stance(tree, outer, parent, child) }
        });
        Self { tree, stances }
    }

    /// What the code around the node makes of it, whatever the node is.
    pub fn given_to(&self, index: usize) -> Stance {
        self.stances[index]
    }

    /// `None` unless any other expression could take the node's place.
    pub fn of_expression(&self, index: usize) -> Option<Stance> {
        let node = self.tree.node(index);
        let stance = match self.stances[index] {
            _ if index == 0 && !matches!(node, Node::Begin(_)) => Stance::Value,
            Stance::Fixed | Stance::Sealed => return None,
            Stance::Test | Stance::PartOfTest if reads_as_condition(node) => return None,
            stance => stance,
        };
        is_expression(self.tree, node).then_some(stance)
    }
}

/// Whether the node is written to, as by `+=`, `for` or a multiple assignment.
pub fn is_assignment_target(tree: &Tree, index: usize) -> bool {
    let node = tree.node(index);
    match tree.parent_node(index) {
        Some(Node::OpAsgn(assignment)) => is(&assignment.recv, node),
        Some(Node::OrAsgn(assignment)) => is(&assignment.recv, node),
        Some(Node::AndAsgn(assignment)) => is(&assignment.recv, node),
        Some(Node::For(each)) => is(&each.iterator, node),
        Some(Node::RescueBody(clause)) => holds(&clause.exc_var, node),
        Some(Node::Mlhs(_)) => true,
        Some(Node::Splat(_)) => tree.parent(index).is_some_and(|splat| is_assignment_target(tree, splat)),
        _ => false,
    }
}

/// A piece of a string, symbol or regexp, or a word of `%w[]`: text that is no expression of its own.
pub fn is_fragment(tree: &Tree, index: usize) -> bool {
    match tree.parent_node(index) {
        Some(Node::Array(array)) => array.begin_l.is_some_and(|bracket| tree.bytes[bracket.begin] == b'%'),
        Some(Node::Dstr(_) | Node::Dsym(_) | Node::Heredoc(_)) => true,
        Some(Node::Xstr(_) | Node::XHeredoc(_) | Node::Regexp(_)) => true,
        _ => false,
    }
}

pub fn is_elsif(tree: &Tree, node: &Node) -> bool {
    matches!(node, Node::If(branch) if &tree.bytes[branch.keyword_l.to_range()] == b"elsif")
}

/// Whether the node is a body with `rescue` or `ensure` clauses, which needs a `begin` where others take parentheses.
pub fn has_clauses(node: &Node) -> bool {
    matches!(node, Node::Rescue(_) | Node::Ensure(_))
}

/// Whether the node would mean something else in a condition than as a value.
pub fn reads_as_condition(node: &Node) -> bool {
    match without_parentheses(node) {
        Node::And(and) => reads_as_condition(&and.lhs) || reads_as_condition(&and.rhs),
        Node::Or(or) => reads_as_condition(&or.lhs) || reads_as_condition(&or.rhs),
        Node::Regexp(_) | Node::MatchCurrentLine(_) => true,
        Node::Irange(_) | Node::Erange(_) | Node::IFlipFlop(_) | Node::EFlipFlop(_) => true,
        _ => false,
    }
}

fn stance(tree: &Tree, outer: Stance, parent: usize, index: usize) -> Stance {
    let child = tree.node(index);
    let in_test = matches!(outer, Stance::Test | Stance::PartOfTest);
    match tree.node(parent) {
        node if condition_of(node).is_some_and(|condition| is(condition, child)) => Stance::Test,
        Node::Begin(begin) if in_test && begin.statements.len() == 1 => outer,
        Node::Begin(_) if outer == Stance::Fixed && matches!(without_parentheses(child), Node::Regexp(_)) => outer,
        Node::And(_) | Node::Or(_) if in_test => Stance::PartOfTest,
        Node::Send(send) if send.method_name == "!" && holds(&send.recv, child) => Stance::PartOfTest,
        Node::Alias(_) | Node::Undef(_) | Node::Defined(_) => Stance::Sealed,
        Node::IFlipFlop(_) | Node::EFlipFlop(_) => Stance::Sealed,
        Node::InPattern(arm) if is(&arm.pattern, child) => Stance::Sealed,
        Node::MatchPattern(matching) if is(&matching.pattern, child) => Stance::Sealed,
        Node::MatchPatternP(matching) if is(&matching.pattern, child) => Stance::Sealed,
        _ if is_fragment(tree, index) || is_assignment_target(tree, index) || is_fixed(tree, parent, child) => {
            Stance::Fixed
        }
        _ => Stance::Value,
    }
}

fn condition_of(node: &Node) -> Option<&Node> {
    Some(match node {
        Node::If(inner) => &inner.cond,
        Node::IfMod(inner) => &inner.cond,
        Node::IfTernary(inner) => &inner.cond,
        Node::IfGuard(inner) => &inner.cond,
        Node::UnlessGuard(inner) => &inner.cond,
        Node::While(inner) => &inner.cond,
        Node::WhilePost(inner) => &inner.cond,
        Node::Until(inner) => &inner.cond,
        Node::UntilPost(inner) => &inner.cond,
        _ => return None,
    })
}

fn is_fixed(tree: &Tree, parent: usize, child: &Node) -> bool {
    match tree.node(parent) {
        // Only the word `self` may call a private method.
        node if matches!(child, Node::Self_(_)) && is_receiver(node, child) => true,
        Node::MatchCurrentLine(_) => true,
        // A label, or the value that `{ name: }` implies.
        Node::Pair(pair) => tree.bytes[pair.operator_l.begin] == b':' && child.expression().begin < pair.operator_l.end,
        // Ruby's parsers disagree on what `a, b = call 1 rescue 2` rescues, and parentheses would take a side.
        Node::Rescue(rescue) => {
            holds(&rescue.body, child) && is_assignment(child) && is_before_rescue_modifier(tree, parent + 1)
        }
        Node::Masgn(assignment) => is(&assignment.lhs, child) || is_before_rescue_modifier(tree, parent),
        Node::Class(class) => is(&class.name, child),
        Node::Module(module) => is(&module.name, child),
        Node::Defs(def) => is(&def.definee, child),
        Node::WhilePost(_) | Node::UntilPost(_) => true,
        Node::MatchWithLvasgn(matching) => is(&matching.re, child),
        Node::Send(send) if holds(&send.recv, child) => needs_literal_receiver(send, child),
        node => Block::of(node).is_some_and(|block| is(block.call, child)),
    }
}

fn is_receiver(parent: &Node, child: &Node) -> bool {
    match parent {
        Node::Index(element) => is(&element.recv, child),
        Node::IndexAsgn(element) => is(&element.recv, child),
        _ => Call::of(parent).and_then(|call| call.receiver).is_some_and(|receiver| is(receiver, child)),
    }
}

fn is_assignment(node: &Node) -> bool {
    use Node::{Casgn, Cvasgn, Gvasgn, IndexAsgn, Ivasgn, Lvasgn, Masgn};
    matches!(node, Masgn(_) | Lvasgn(_) | Ivasgn(_) | Cvasgn(_) | Gvasgn(_) | Casgn(_) | IndexAsgn(_))
}

fn is_before_rescue_modifier(tree: &Tree, index: usize) -> bool {
    let Some(Node::Rescue(rescue)) = tree.parent_node(index) else { return false };
    let gap = tree.bytes.get(tree.range(index).end..rescue.rescue_bodies[0].expression().begin);
    gap.is_some_and(|gap| gap.iter().all(|byte| matches!(byte, b' ' | b'\t')))
}

/// Ruby compiles these calls by the look of their receiver: named captures become locals, and `"a".freeze` is one
/// object however often it runs.
fn needs_literal_receiver(send: &Send, receiver: &Node) -> bool {
    match send.method_name.as_str() {
        "=~" => matches!(without_parentheses(receiver), Node::Regexp(_)),
        "freeze" => matches!(receiver, Node::Str(_) | Node::Heredoc(_)),
        _ => false,
    }
}

fn is_expression(tree: &Tree, node: &Node) -> bool {
    match node {
        Node::Array(array) => array.begin_l.is_some(),
        Node::Hash(hash) => hash.begin_l.is_some(),
        Node::If(_) => !is_elsif(tree, node),
        Node::Rescue(rescue) => !leaves_out_a_then(tree, rescue),
        Node::Splat(_) | Node::Kwsplat(_) | Node::BlockPass(_) | Node::Pair(_) | Node::Kwargs(_) => false,
        Node::When(_) | Node::InPattern(_) | Node::IfGuard(_) | Node::UnlessGuard(_) => false,
        Node::RescueBody(_) | Node::EmptyElse(_) | Node::Cbase(_) | Node::Preexe(_) | Node::ForwardedArgs(_) => false,
        Node::Args(_) | Node::Arg(_) | Node::Optarg(_) | Node::Restarg(_) | Node::Blockarg(_) => false,
        Node::Kwarg(_) | Node::Kwoptarg(_) | Node::Kwrestarg(_) | Node::Kwnilarg(_) | Node::ForwardArg(_) => false,
        Node::Procarg0(_) | Node::Shadowarg(_) | Node::Mlhs(_) => false,
        _ => true,
    }
}

/// The node of `rescue Error then`, with nothing after it, ends before the `then`.
fn leaves_out_a_then(tree: &Tree, rescue: &Rescue) -> bool {
    let Some(Node::RescueBody(clause)) = rescue.rescue_bodies.last() else { return false };
    clause.begin_l.is_some_and(|then| then.end > rescue.expression_l.end && &tree.bytes[then.to_range()] == b"then")
}
