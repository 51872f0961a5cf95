use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "arithmetic",
    summary: "`+` ↔ `-`, `*` ↔ `/`, `%` → `*`",
    availability: Availability::Default,
    examples: &[("net + tax", "net - tax"), ("index % 2", "index * 2")],
    changes,
};

const COUNTERPARTS: &[(&str, &str)] = &[("+", "-"), ("-", "+"), ("*", "/"), ("/", "*"), ("%", "*")];

fn changes(site: Site) -> Vec<Change> {
    site.replace_operator(COUNTERPARTS)
}
