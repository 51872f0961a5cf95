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
    match candidate.operator {
        "statement" => call.name == "freeze" && site.is_value_unused(),
        "negation" => call.name == "-@" && call.receiver.is_some_and(is_string),
        _ => false,
    }
}
