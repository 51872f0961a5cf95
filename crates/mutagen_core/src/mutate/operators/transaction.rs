use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};

pub const OPERATOR: Operator = Operator {
    name: "transaction",
    summary: "The block of `transaction` or `with_lock` runs without it",
    availability: Availability::DefaultInRails,
    examples: &[("Order.transaction { pay; ship }", "Order.then { pay; ship }")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    unwrap(site).into_iter().collect()
}

/// With `then` the block stays one, so its locals, `next` and `break` mean what they did.
fn unwrap(site: Site) -> Option<Change> {
    let call = site.call().filter(|call| matches!(call.name, "transaction" | "with_lock"))?;
    // A block that takes the transaction would only raise.
    if !matches!(site.with_block().node, Node::Block(block) if block.args.is_none() && block.body.is_some()) {
        return None;
    }
    let text = if call.receiver.is_some() { "then" } else { "self.then" };
    let change = site.replace_part(call.selector?.begin..site.range().end, text);
    Some(change.described(format!("ran the block without its `{}`", call.name)))
}
