use super::{Candidate, Filter};
use crate::walk::syntax::is_string;

pub const FILTER: Filter = Filter {
    name: "freeze",
    summary: "Dropping a `freeze`, which only guards against later mistakes",
    examples: &[("def seal; @items.freeze; self; end", "def seal; ; self; end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let Some(call) = site.call() else { return false };
    let is_value_dropped = site.has_next_statement() || site.method().is_some_and(|method| method.name == "initialize");
    match candidate.operator {
        "statement" => call.name == "freeze" && is_value_dropped,
        "negation" => call.name == "-@" && call.receiver.is_some_and(is_string),
        _ => false,
    }
}
