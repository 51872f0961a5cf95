use super::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "comparison",
    summary: "`>` ↔ `>=`, `<` ↔ `<=`, `>` ↔ `<`, `>=` ↔ `<=`, `==` ↔ `!=`",
    availability: Availability::Default,
    examples: &[("age >= 18", "age > 18"), ("a == b", "a != b")],
    changes,
};

const BOUNDARIES: &[(&str, &str)] = &[(">", ">="), (">=", ">"), ("<", "<="), ("<=", "<")];
const OPPOSITES: &[(&str, &str)] = &[(">", "<"), ("<", ">"), (">=", "<="), ("<=", ">="), ("==", "!="), ("!=", "==")];

fn changes(site: &Site) -> Vec<Change> {
    [BOUNDARIES, OPPOSITES].into_iter().flat_map(|table| site.replace_operator(table)).collect()
}
