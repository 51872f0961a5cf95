use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::syntax::Call;

pub const FILTER: Filter = Filter {
    name: "overridden",
    summary: "Changing a call where the next one in the chain cannot tell: the order before `size` or `include?`, spaces before `to_i`, `keys` or `values` before `size`",
    examples: &[("text.strip.to_i", "text.to_i"), ("rates.keys.size", "rates.values.size")],
    applies,
};

const SIZES: &[&str] = &["size", "length", "count", "empty?"];
/// Each asks only which elements are there.
const MEMBERSHIP: &[&str] = &["include?", "empty?", "min", "max", "to_set"];
const SKIP_SPACES: &[&str] = &["to_i", "to_f", "blank?", "present?", "strip", "split"];

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let link = site.with_block();
    let (Some(call), Some(next_site)) = (site.call().filter(|_| candidate.operator == "call"), link.parent) else {
        return false;
    };
    let Some(next) = Call::of(next_site.node).filter(|next| next.receiver.is_some_and(|it| link.is(it))) else {
        return false;
    };
    // For `nil`, the `&.` of this call also skips the next.
    if matches!((site.node, next_site.node), (Node::CSend(_), Node::Send(_))) {
        return false;
    }
    let has_block = !next_site.with_block().is(next_site.node);
    let is_plain = next.arguments.is_empty() || next.name == "include?";
    let next_is = |names: &[&str]| names.contains(&next.name) && is_plain && !has_block;
    match call.name {
        "keys" | "values" => next_is(SIZES) && call.arguments.is_empty(),
        "sort" | "sort_by" => next_is(SIZES) || next_is(MEMBERSHIP) || next_is(&["sort"]),
        // A string can be reversed too, and its `include?` looks for a sequence.
        "reverse" => next_is(SIZES) || next_is(&["sort"]),
        "uniq" => next_is(MEMBERSHIP) && link.is(site.node) && call.arguments.is_empty(),
        "compact" => next_is(&["join", "any?"]),
        "flatten" => next_is(&["join"]),
        "strip" | "lstrip" | "rstrip" | "chomp" => next_is(SKIP_SPACES) && call.arguments.is_empty(),
        "downcase" | "upcase" => next.name == "casecmp?",
        _ => false,
    }
}
