use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};

pub const OPERATOR: Operator = Operator {
    name: "negation",
    summary: "Unary `!`, `not` and `-` are deleted",
    availability: Availability::Default,
    examples: &[("!valid?", "valid?"), ("-amount", "amount")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    let Some(call) = site.call().filter(|call| matches!(call.name, "!" | "-@") && call.dot.is_none()) else {
        return Vec::new();
    };
    let Some(operator) = call.selector else { return Vec::new() };
    // Up to the operand or its parenthesis, since a line may end after the operator.
    let rest = &site.source.bytes[operator.end..];
    let gap = rest.len() - rest.trim_ascii_start().len();
    vec![site.remove_part(operator.begin..operator.end + gap).of_kind(EditKind::RemoveUnaryOperator)]
}
