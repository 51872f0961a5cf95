use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::{last_expression, range, subtree};
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "operand",
    summary: "In a condition or the result of a predicate, what follows a `&&` or a `||` is dropped",
    availability: Availability::DefaultInRails,
    examples: &[("ship if paid? && packed?", "ship if paid?"), ("def edit? = admin? || owner?", "def edit? = admin?")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    drop_right(site).into_iter().collect()
}

/// The left side often guards the right, which would only raise without it. So would a read of a lost local.
fn drop_right(site: Site) -> Option<Change> {
    let binary = site.binary().filter(|_| matches!(site.node, Node::And(_) | Node::Or(_)))?;
    let is_logic = |site: &Site| matches!(site.node, Node::And(_) | Node::Or(_) | Node::Begin(_));
    let whole =
        site.outwards().take_while(is_logic).filter(|it| it.condition_of().is_some() || is_answer(*it)).last()?;
    if subtree(binary.right).any(|node| matches!(node, Node::Lvasgn(_))) || guards_the_rest(binary.right, whole) {
        return None;
    }
    let description = format!("removed `{} {}`", binary.operator, site.excerpt(range(binary.right)));
    Some(Change::new(range(binary.left).end..site.range().end, Vec::new(), description))
}

fn is_answer(site: Site) -> bool {
    let body = site.method().filter(|method| method.name.ends_with('?')).and_then(|method| method.body);
    body.is_some_and(|body| site.is(last_expression(body)))
}

/// As `user` does in `open? && user && user.admin?`.
fn guards_the_rest(operand: &Node, whole: Site) -> bool {
    let check = Call::of(operand).filter(|call| matches!(call.name, "!" | "nil?" | "is_a?" | "respond_to?"));
    let checked = whole.text(check.and_then(|call| call.receiver).unwrap_or(operand));
    let receivers = subtree(whole.node).filter_map(|node| match node {
        Node::Send(call) => call.recv.as_deref(),
        Node::Index(lookup) => Some(&*lookup.recv),
        _ => None,
    });
    receivers.filter(|it| range(it).start >= range(operand).end).any(|it| whole.text(it) == checked)
}
