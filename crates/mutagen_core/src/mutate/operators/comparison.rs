use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};

pub const OPERATOR: Operator = Operator {
    name: "comparison",
    summary: "`>` ↔ `>=`, `<` ↔ `<=`, `>` ↔ `<`, `>=` ↔ `<=`, `==` ↔ `!=`",
    availability: Availability::Default,
    examples: &[("age >= 18", "age > 18"), ("a == b", "a != b")],
    changes,
};

const BOUNDARIES: &[(&str, &str)] = &[(">", ">="), (">=", ">"), ("<", "<="), ("<=", "<")];
const OPPOSITES: &[(&str, &str)] = &[(">", "<"), ("<", ">"), (">=", "<="), ("<=", ">="), ("==", "!="), ("!=", "==")];

fn changes(site: Site) -> Vec<Change> {
    let moved = site.replace_operator(BOUNDARIES).into_iter().map(|change| change.of_kind(EditKind::MoveBoundary));
    moved.chain(site.replace_operator(OPPOSITES)).collect()
}
