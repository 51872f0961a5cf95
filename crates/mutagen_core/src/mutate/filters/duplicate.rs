use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::operators::{body, conditional};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::views::Conditional;

pub const FILTER: Filter = Filter {
    name: "duplicate",
    summary: "Edits that only repeat another mutant in other words",
    examples: &[("def ship; notify if paid?; end", "def ship; nil if paid?; end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    candidate.is(EditKind::RemoveStatement)
        && (candidate.is_enabled(&body::OPERATOR) && is_all_that_the_method_does(site)
            || candidate.is_enabled(&conditional::OPERATOR) && is_whole_optional_branch(site))
}

/// The only statement, or the last after nothing but assignments to local variables.
fn is_all_that_the_method_does(site: Site) -> bool {
    let Some(parent) = site.parent() else { return false };
    match parent.node {
        Node::Begin(list) if parent.body_of().is_some() && !site.has_next_statement() => {
            list.statements.iter().all(|statement| site.is(statement) || matches!(statement, Node::Lvasgn(_)))
        }
        _ => site.body_of().is_some(),
    }
}

/// Emptying it is the same as never entering it, or as removing the `else`.
fn is_whole_optional_branch(site: Site) -> bool {
    let is_only_branch =
        site.parent_node().and_then(Conditional::of).is_some_and(|it| it.branches().count() == 1 && it.only_asks());
    is_only_branch || site.else_keyword().is_some()
}
