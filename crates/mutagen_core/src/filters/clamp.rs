use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::Site;

pub const FILTER: Filter = Filter {
    name: "clamp",
    summary: "Moving the boundary of a comparison that picks the larger or smaller of its own operands, which are equal there",
    examples: &[("size = 0 if size < 0", "size = 0 if size <= 0"), ("a > b ? a : b", "a >= b ? a : b")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let (Some(comparison), Some(choice)) = (site.binary(), site.condition_of()) else { return false };
    let moved = match comparison.operator {
        "<" => "<=",
        "<=" => "<",
        ">" => ">=",
        ">=" => ">",
        _ => return false,
    };
    let outcomes = match choice.branches().collect::<Vec<_>>()[..] {
        [one, other] => Some([site.text(one), site.text(other)]),
        [only] => old_and_new_value(site, only),
        _ => None,
    };
    let (left, right) = (site.text(comparison.left), site.text(comparison.right));
    candidate.change.writes(moved)
        && choice.only_asks()
        && outcomes.is_some_and(|outcomes| outcomes == [left, right] || outcomes == [right, left])
}

fn old_and_new_value<'a>(site: &Site<'a>, assignment: &Node) -> Option<[&'a [u8]; 2]> {
    let (name, value) = match assignment {
        Node::Lvasgn(write) => (&write.name_l, &write.value),
        Node::Ivasgn(write) => (&write.name_l, &write.value),
        _ => return None,
    };
    Some([site.bytes(name), site.text(value.as_deref()?)])
}
