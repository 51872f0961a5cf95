use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};

pub const OPERATOR: Operator = Operator {
    name: "view",
    summary: "In a template, an output tag prints nothing",
    availability: Availability::DefaultInRails,
    examples: &[("<%= note.title %>", "<%= nil %>")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    if !site.is_printed() {
        return Vec::new();
    }
    let change = site.replace("nil").acting_as(site.node, "nil").of_kind(EditKind::RemoveOutput);
    vec![change.described(format!("printed nothing for `{}`", site.excerpt(site.range_in_tag())))]
}
