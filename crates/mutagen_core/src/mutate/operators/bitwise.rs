use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::is_string;
use crate::syntax::views::Binary;

pub const OPERATOR: Operator = Operator {
    name: "bitwise",
    summary: "`&` ↔ `|`, `^` → `&` and `|`, `<<` ↔ `>>` (but not where `<<` appends)",
    availability: Availability::OptIn,
    examples: &[("flags & MASK", "flags | MASK"), ("1 << bits", "1 >> bits")],
    changes,
};

const COUNTERPARTS: &[(&str, &str)] = &[("&", "|"), ("|", "&"), ("^", "&"), ("^", "|"), ("<<", ">>"), (">>", "<<")];

fn changes(site: Site) -> Vec<Change> {
    if site.binary().is_some_and(|binary| binary.operator == "<<" && appends(site, &binary)) {
        return Vec::new();
    }
    site.replace_operator(COUNTERPARTS)
}

/// Types are unknown, so this goes by the operands' form and by whether the result is used.
fn appends(site: Site, binary: &Binary) -> bool {
    let operands = [binary.left, binary.right];
    let is_container = |node: &&Node| is_string(node) || matches!(node, Node::Array(_) | Node::Hash(_) | Node::Sym(_));
    let has_integer = operands.iter().any(|operand| matches!(operand, Node::Int(_)));
    let is_chained = site.parent().and_then(Site::binary).is_some_and(|outer| outer.operator == "<<");
    let is_whole_body = site.body_of().is_some() && matches!(binary.left, Node::Lvar(_));
    operands.iter().any(is_container)
        || site.is_value_unused()
        || !has_integer && !is_whole_body && (is_chained || site.parent().is_some() && site.is_statement())
}
