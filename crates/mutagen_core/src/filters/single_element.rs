use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::syntax::{Call, assignment};
use crate::walk::{Fact, Site};

pub const FILTER: Filter = Filter {
    name: "single_element",
    summary: "Taking from the other end of a collection that a condition has shown to hold at most one element",
    examples: &[("rows.size == 1 ? rows.first : rows", "rows.size == 1 ? rows.last : rows")],
    applies,
};

const PICKS: &[&str] = &["first", "last", "shift", "pop", "min", "max", "min_by", "max_by"];

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let pick = site.call().filter(|call| candidate.operator == "call" && PICKS.contains(&call.name));
    let Some(collection) = pick.and_then(|call| call.receiver).map(|receiver| site.text(receiver)) else {
        return false;
    };
    let may_change_it = |node: &Node| {
        site.text(node) == collection || assignment(node).is_some_and(|(name, _)| name.as_bytes() == collection)
    };
    site.facts().iter().any(|fact| {
        collection_of_one(site, fact).is_some_and(|counted| site.text(counted) == collection)
            && !site.code_since(fact).any(may_change_it)
    })
}

fn collection_of_one<'a>(site: &Site, fact: &Fact<'a>) -> Option<&'a Node> {
    let (size, comparison, bound, outcome) = match *fact {
        Fact::Matched { value, pattern } => (value, "==", pattern, true),
        Fact::Tested { condition, outcome } => {
            let comparison = Call::of(condition)?;
            (comparison.receiver?, comparison.name, comparison.arguments.first()?, outcome)
        }
    };
    let is_at_most_one = matches!(
        (comparison, site.text(bound), outcome),
        ("==" | "<=", b"1", true) | ("!=" | ">", b"1", false) | ("<", b"2", true) | (">=", b"2", false)
    );
    let size = Call::of(size).filter(|it| matches!(it.name, "size" | "length" | "count") && it.arguments.is_empty())?;
    size.receiver.filter(|_| is_at_most_one)
}
