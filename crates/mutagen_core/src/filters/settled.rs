use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::syntax::{Binary, Call, assignment, moved_boundary, subtree};
use crate::walk::{Fact, Site};

pub const FILTER: Filter = Filter {
    name: "settled",
    summary: "Edits that differ only in a case that an earlier condition has ruled out: the boundary between values known to be unequal, or a test of a local variable that was already made",
    examples: &[
        ("def sign(n) = n == 0 ? zero : (n > 0 ? up : down)", "def sign(n) = n == 0 ? zero : (n >= 0 ? up : down)"),
        (
            "def pay(card); return unless card; charge if card; end",
            "def pay(card); return unless card; charge if true; end",
        ),
    ],
    applies,
};

/// Their answer stays the same for as long as the variable holds the same object.
const LASTING_QUESTIONS: &[&str] = &["!", "nil?", "is_a?", "kind_of?", "instance_of?"];

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    match candidate.operator {
        "comparison" => site.binary().is_some_and(|comparison| {
            moved_boundary(comparison.operator).is_some_and(|moved| candidate.change.writes(moved))
                && are_unequal(site, &comparison)
        }),
        "conditional" if site.condition_of().is_some() => is_known(site, candidate.change.writes("true")),
        _ => false,
    }
}

fn are_unequal(site: &Site, comparison: &Binary) -> bool {
    let (left, right) = (site.text(comparison.left), site.text(comparison.right));
    let is_simple = |operand: &Node| matches!(operand, Node::Lvar(_) | Node::Const(_) | Node::Int(_) | Node::Float(_));
    let rules_out_equality = |condition: &Node, outcome: bool| {
        let Some(Call { receiver: Some(one), name, arguments, .. }) = Call::of(condition) else { return false };
        let operands = match (name, arguments, outcome) {
            ("==" | "<=" | ">=", [other], false) | ("!=" | "<" | ">", [other], true) => {
                [site.text(one), site.text(other)]
            }
            ("zero?", [], false) => [site.text(one), b"0"],
            _ => return false,
        };
        operands == [left, right] || operands == [right, left]
    };
    is_simple(comparison.left) && is_simple(comparison.right) && still_holds(site, rules_out_equality)
}

fn is_known(site: &Site, outcome: bool) -> bool {
    let [Fact::Tested { condition: own, outcome }] = Fact::implied_by(site.node, outcome)[..] else { return false };
    let is_lasting = |node: &Node| {
        matches!(node, Node::Lvar(_) | Node::Const(_))
            || Call::of(node).is_some_and(|call| call.receiver.is_some() && LASTING_QUESTIONS.contains(&call.name))
    };
    subtree(own).all(is_lasting)
        && still_holds(site, |condition, known| known == outcome && site.text(condition) == site.text(own))
}

/// Whether there is such a fact, and nothing can have assigned one of the site's variables since.
fn still_holds(site: &Site, settles: impl Fn(&Node, bool) -> bool) -> bool {
    let is_read = |name: &str| subtree(site.node).any(|node| matches!(node, Node::Lvar(read) if read.name == name));
    let assigns = |node: &Node| match node {
        Node::MatchVar(capture) => is_read(&capture.name),
        _ => matches!(node, Node::MatchWithLvasgn(_)) || assignment(node).is_some_and(|(name, _)| is_read(name)),
    };
    // A block from anywhere in the method may be called in between.
    let is_assigned_in_block = || {
        let body = site.method().and_then(|method| method.body).unwrap_or(site.root().node);
        subtree(body).filter(|node| matches!(node, Node::Block(_) | Node::Numblock(_))).flat_map(subtree).any(assigns)
    };
    site.facts().iter().any(|fact| {
        matches!(*fact, Fact::Tested { condition, outcome } if settles(condition, outcome))
            && !site.code_since(fact).any(assigns)
            && !is_assigned_in_block()
    })
}
