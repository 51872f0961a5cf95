use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::statements;
use crate::syntax::views::{Binary, Call};

pub const FILTER: Filter = Filter {
    name: "clamp",
    summary: "Moving the boundary of a comparison that picks the larger or smaller of its own operands, or takes their distance, which is the same either way there",
    examples: &[
        ("size = 0 if size < 0", "size = 0 if size <= 0"),
        ("a > b ? a : b", "a >= b ? a : b"),
        ("a > b ? a - b : 0", "a >= b ? a - b : 0"),
    ],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let (Some(comparison), Some(choice)) = (site.binary(), site.condition_of()) else { return false };
    if !candidate.is(EditKind::MoveBoundary) || !choice.only_asks() {
        return false;
    }
    let outcomes = match choice.branches().collect::<Vec<_>>()[..] {
        [one, other]
            if is_zero_at_boundary(site, one, &comparison) && is_zero_at_boundary(site, other, &comparison) =>
        {
            return true;
        }
        [one, other] => Some([site.text(one), site.text(other)]),
        [Node::Return(exit)] => early_and_late_value(site, &exit.args),
        [only] => old_and_new_value(site, only),
        _ => None,
    };
    outcomes.is_some_and(|it| are_operands(site, it, &comparison))
}

fn are_operands(site: Site, pair: [&[u8]; 2], comparison: &Binary) -> bool {
    let (left, right) = (site.text(comparison.left), site.text(comparison.right));
    pair == [left, right] || pair == [right, left]
}

/// `0` or `a - b` where `a` meets `b`, and `a` or `-a` where it meets `0`.
fn is_zero_at_boundary(site: Site, value: &Node, comparison: &Binary) -> bool {
    let pair = match Call::of(value) {
        Some(Call { name: "-", receiver: Some(left), arguments: [right], .. }) => [site.text(left), site.text(right)],
        Some(Call { name: "-@", receiver: Some(negated), .. }) => [site.text(negated), b"0"],
        _ => [site.text(value), b"0"],
    };
    site.text(value) == b"0" || are_operands(site, pair, comparison)
}

/// `return limit if size > limit`, right before the `size` that ends the method.
fn early_and_late_value<'a>(condition: Site<'a>, returned: &[Node]) -> Option<[&'a [u8]; 2]> {
    let ([early], [.., guard, late]) = (returned, statements(condition.method()?.body?)) else { return None };
    condition.parent()?.is(guard).then(|| [condition.text(early), condition.text(late)])
}

fn old_and_new_value<'a>(site: Site<'a>, assignment: &Node) -> Option<[&'a [u8]; 2]> {
    let (name, value) = match assignment {
        Node::Lvasgn(write) => (&write.name_l, &write.value),
        Node::Ivasgn(write) => (&write.name_l, &write.value),
        _ => return None,
    };
    Some([site.bytes(name), site.text(value.as_deref()?)])
}
