//! Finds the expression that can be switched to get an edit's effect.

use std::ops::Range;

use lib_ruby_parser::Node;

use super::syntax::{Block, covers, holds};
use super::{Change, Site};

/// The range of the smallest node that holds the change and in whose place any expression in parentheses could stand.
pub fn expression_around(site: &Site, change: &Change) -> Option<Range<usize>> {
    // `defined?` looks at its operand's form, so it is switched as a whole.
    let start = site.outwards().filter(|site| matches!(site.node, Node::Defined(_))).last().unwrap_or(site);
    let outlives_change = |range: &Range<usize>| !change.pieces.is_empty() || *range != change.range;
    let mut expressions = start.outwards().filter(|site| is_expression(site)).map(Site::range);
    expressions.find(|range| covers(range, &change.range) && outlives_change(range))
}

fn is_expression(site: &Site) -> bool {
    has_expression_form(site) && !site.is_fragment() && !site.is_assignment_target() && !is_syntax_of_parent(site)
}

fn has_expression_form(site: &Site) -> bool {
    match site.node {
        Node::Array(array) => array.begin_l.is_some(),
        Node::Hash(hash) => hash.begin_l.is_some(),
        Node::If(_) => !site.is_elsif(site.node),
        Node::Args(_) | Node::Optarg(_) | Node::Kwoptarg(_) => false,
        Node::Pair(_) | Node::Kwargs(_) | Node::Splat(_) | Node::Kwsplat(_) | Node::BlockPass(_) => false,
        Node::When(_) | Node::InPattern(_) | Node::IfGuard(_) | Node::UnlessGuard(_) => false,
        Node::Rescue(_) | Node::RescueBody(_) | Node::Ensure(_) | Node::Mlhs(_) => false,
        Node::IFlipFlop(_) | Node::EFlipFlop(_) | Node::MatchCurrentLine(_) | Node::RegOpt(_) => false,
        _ => true,
    }
}

/// Whether the parent reads the node's form rather than its value.
fn is_syntax_of_parent(site: &Site) -> bool {
    let special = match site.parent_node() {
        // Only a regexp literal assigns its named captures.
        Some(Node::Send(call)) if call.method_name == "=~" => {
            matches!(site.node, Node::Regexp(_)) && holds(&call.recv, site.node)
        }
        Some(Node::MatchCurrentLine(_)) => true,
        Some(Node::IFlipFlop(_) | Node::EFlipFlop(_)) => matches!(site.node, Node::Int(_)),
        Some(Node::WhilePost(_) | Node::UntilPost(_)) => matches!(site.node, Node::KwBegin(_)),
        Some(parent) => Block::of(parent).is_some_and(|block| site.is(block.call)),
        None => false,
    };
    special || is_in_pattern(site)
}

/// Pinned expressions, lambdas and interpolations are ordinary code, even in a pattern.
fn is_in_pattern(site: &Site) -> bool {
    let Some(parent) = site.parent else { return false };
    match parent.node {
        Node::InPattern(arm) => site.is(&arm.pattern),
        Node::MatchPattern(matching) => site.is(&matching.pattern),
        Node::MatchPatternP(matching) => site.is(&matching.pattern),
        Node::Begin(_) if parent.is_fragment() || matches!(parent.parent_node(), Some(Node::Pin(_))) => false,
        Node::Block(_) | Node::Numblock(_) | Node::Send(_) => false,
        _ => is_in_pattern(parent),
    }
}
