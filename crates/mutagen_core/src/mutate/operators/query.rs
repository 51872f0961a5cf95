use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use super::sql;
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::is_string;
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "query",
    summary: "In SQL strings, comparisons change, and `AND` ↔ `OR`, `ASC` ↔ `DESC`, `IS` ↔ `IS NOT`, `IN` ↔ `NOT IN`. `:asc` ↔ `:desc`. `where.not`, `where.missing` and `where.associated` are inverted. `distinct` is dropped",
    availability: Availability::DefaultInRails,
    examples: &[
        ("Note.where(\"due > ?\", now)", "Note.where(\"due >= ?\", now)"),
        ("Note.where.not(user: user)", "Note.where(user: user)"),
    ],
    changes,
};

const TAKE_SQL: &[&str] = &[
    "where",
    "having",
    "find_by",
    "find_by!",
    "delete_by",
    "destroy_by",
    "order",
    "reorder",
    "joins",
    "find_by_sql",
    "count_by_sql",
    "sql",
];

fn changes(site: Site) -> Vec<Change> {
    match site.node {
        Node::Sym(symbol) if is_direction(site) => {
            site.replace_token(symbol.expression_l, &[(":asc", ":desc"), (":desc", ":asc")])
        }
        node if is_string(node) && !site.is_fragment() => {
            // Another `=` in a join is no slip that a person makes.
            taker_of_sql(site).map(|call| sql::changes(site, call.name != "joins")).unwrap_or_default()
        }
        _ => site.call().and_then(|call| change_clause(site, &call)).into_iter().collect(),
    }
}

fn is_direction(site: Site) -> bool {
    let is_option = |site: &Site| matches!(site.node, Node::Pair(_) | Node::Hash(_));
    let option = site.outwards().skip(1).take_while(is_option).last();
    let is_value = site.parent().is_some_and(|pair| pair.range().start < site.range().start);
    is_value && option.and_then(Site::argument_of).is_some_and(|(_, call)| matches!(call.name, "order" | "reorder"))
}

/// The string may be joined to others, tidied, or first in an array with its values.
fn taker_of_sql(string: Site<'_>) -> Option<Call<'_>> {
    let passes_it_on = |inner: &Site| match inner.parent_node() {
        Some(Node::Array(list)) => inner.is(&list.elements[0]),
        Some(Node::Begin(list)) => list.statements.len() == 1,
        Some(other) => Call::of(other).is_some_and(|call| matches!(call.name, "+" | "squish" | "strip")),
        None => false,
    };
    let argument = string.outwards().find(|site| !passes_it_on(site))?;
    argument.first_argument_of().filter(|call| match call.name {
        // Alone, a string is a primary key there.
        "exists?" => matches!(argument.node, Node::Array(_)),
        "not" => call.receiver.and_then(Call::of).is_some_and(|receiver| receiver.name == "where"),
        name => TAKE_SQL.contains(&name),
    })
}

fn change_clause(site: Site, call: &Call) -> Option<Change> {
    if call.name == "distinct" && call.arguments.is_empty() {
        return match site.receiver() {
            Some(receiver) if !matches!(receiver.node, Node::Const(_) | Node::Self_(_)) => {
                Some(site.remove_link(call)?.described("removed `distinct` from the query"))
            }
            None if !site.is_on_model_class() => None,
            _ => site.remove_from_query(call),
        };
    }
    let start = Call::of(call.receiver?).filter(|inner| inner.name == "where" && inner.arguments.is_empty())?;
    let opposite = match call.name {
        "not" => "where",
        // It finds what `where.associated` does, which Rails 6 lacks.
        "missing" => "joins",
        "associated" => "where.missing",
        _ => return None,
    };
    Some(site.replace_part(start.selector?.begin..call.selector?.end, opposite))
}
