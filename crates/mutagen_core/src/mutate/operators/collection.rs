use lib_ruby_parser::Node;
use lib_ruby_parser::nodes::Array;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "collection",
    summary: "A hash pair, a keyword argument or an array element is dropped",
    availability: Availability::OptIn,
    examples: &[("[net, tax]", "[net]"), ("{ id: id, name: name }", "{ name: name }")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    match site.parent_node() {
        Some(Node::Array(array)) if pairs_with_another_word(site, array) => Vec::new(),
        Some(Node::Array(_) | Node::Hash(_) | Node::Kwargs(_)) => site.remove_item().into_iter().collect(),
        _ => Vec::new(),
    }
}

/// In `%w[a [ ] b]` the inner brackets must stay balanced.
fn pairs_with_another_word(site: Site, array: &Array) -> bool {
    let [Some([b'%', _, opener]), Some([closer])] = [array.begin_l, array.end_l].map(|end| Some(site.bytes(&end?)))
    else {
        return false;
    };
    let count = |bracket| site.text(site.node).iter().filter(|&byte| byte == bracket).count();
    count(opener) != count(closer)
}
