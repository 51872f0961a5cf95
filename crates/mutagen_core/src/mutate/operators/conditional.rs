use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};

pub const OPERATOR: Operator = Operator {
    name: "conditional",
    summary: "The condition of an `if`, `elsif`, `unless`, ternary or modifier becomes `true` and `false`; an `else` branch is removed",
    availability: Availability::Default,
    examples: &[("ship if paid?", "ship if true"), ("if a then b else c end", "if a then b  end")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    if site.condition_of().is_some() {
        let force = |text, outcome| site.replace(text).of_kind(EditKind::ForceCondition(outcome));
        return vec![force("true", true), force("false", false)];
    }
    let Some(keyword) = site.else_keyword() else { return Vec::new() };
    let removal = site.remove_part(keyword.begin..site.range().end).of_kind(EditKind::RemoveElse);
    vec![removal.described("removed the `else` branch").acting_as(site.node, "nil")]
}
