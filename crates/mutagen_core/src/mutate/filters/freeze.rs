use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::is_string;
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "freeze",
    summary: "Dropping a `freeze`, which only guards against later mistakes",
    examples: &[("def seal; @items.freeze; self; end", "def seal; ; self; end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let Some(call) = site.call() else { return false };
    match candidate.change.kind {
        EditKind::RemoveStatement => call.name == "freeze" && (site.is_value_unused() || seals_state(site, &call)),
        EditKind::ForceCondition(_) => call.name == "frozen?" && only_decides_to_freeze(site),
        EditKind::RemoveUnaryOperator => call.name == "-@" && call.receiver.is_some_and(is_string),
        _ => false,
    }
}

/// A method that ends its work by freezing an instance variable is seldom called for that value, unlike a reader.
fn seals_state(site: Site, call: &Call) -> bool {
    let (Some(Node::Ivar(variable)), Some(method)) = (call.receiver, site.method()) else { return false };
    matches!(site.parent_node(), Some(Node::Begin(_))) && method.name != &variable.name[1..]
}

fn only_decides_to_freeze(condition: Site) -> bool {
    let is_freeze = |branch| Call::of(branch).is_some_and(|call| call.name == "freeze");
    condition.condition_of().is_some_and(|guard| guard.branches().all(is_freeze))
        && condition.parent().is_some_and(Site::is_value_unused)
}
