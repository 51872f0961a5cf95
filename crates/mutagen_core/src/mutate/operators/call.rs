use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::core_methods::Behaviour;
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "call",
    summary: "Opposites swap (`any?`/`all?`, `min`/`max`, `select`/`reject`, `first`/`last` and more); `compact`, `uniq`, `sort`, `strip` and their kin are dropped",
    availability: Availability::Default,
    examples: &[("prices.min", "prices.max"), ("tags.uniq.size", "tags.size")],
    changes,
};

const OPPOSITES: &[(&str, &str)] = &[
    ("any?", "all?"),
    ("min", "max"),
    ("min_by", "max_by"),
    ("minimum", "maximum"),
    ("first", "last"),
    ("take_while", "drop_while"),
    ("even?", "odd?"),
    ("positive?", "negative?"),
    ("present?", "blank?"),
    ("start_with?", "end_with?"),
    ("delete_prefix", "delete_suffix"),
    ("upcase", "downcase"),
    ("ljust", "rjust"),
    ("floor", "ceil"),
    ("keys", "values"),
    ("shift", "pop"),
];

/// Without a block these are other methods, such as `IO.select` and a query's `select`.
const BLOCK_OPPOSITES: &[(&str, &str)] = &[("select", "reject"), ("select!", "reject!"), ("keep_if", "delete_if")];
const BLOCK_ONE_WAY: &[(&str, &str)] = &[("filter", "reject"), ("find_all", "reject"), ("none?", "any?")];

fn changes(site: Site) -> Vec<Change> {
    let Some(call) = site.call().filter(|call| call.dot.is_some()) else { return Vec::new() };
    let swap = call.selector.zip(opposite(site, &call)).map(|(at, name)| site.replace_part(at.to_range(), name));
    let removal = Behaviour::Tidies.describes(call.name).then(|| site.remove_link(&call)).flatten();
    swap.into_iter().chain(removal).collect()
}

fn opposite(site: Site, call: &Call) -> Option<&'static str> {
    let one_way = |table: &[(&str, &'static str)]| table.iter().find(|pair| pair.0 == call.name).map(|pair| pair.1);
    let both_ways = |table: &[(&'static str, &'static str)]| {
        one_way(table).or_else(|| table.iter().find(|pair| pair.1 == call.name).map(|pair| pair.0))
    };
    let has_block = !site.with_block().is(site.node) || matches!(call.arguments.last(), Some(Node::BlockPass(_)));
    both_ways(OPPOSITES).or_else(|| both_ways(BLOCK_OPPOSITES).or_else(|| one_way(BLOCK_ONE_WAY)).filter(|_| has_block))
}
