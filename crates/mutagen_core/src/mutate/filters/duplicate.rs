use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::operators::{body, conditional, rails};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::is_string;
use crate::syntax::views::{Block, Call, Conditional};

pub const FILTER: Filter = Filter {
    name: "duplicate",
    summary: "Edits that only repeat another mutant in other words",
    examples: &[("def ship; notify if paid?; end", "def ship; nil if paid?; end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    match candidate.change.kind {
        EditKind::RemoveStatement => {
            candidate.is_enabled(&body::OPERATOR) && is_all_that_the_method_does(site)
                || candidate.is_enabled(&conditional::OPERATOR) && is_whole_optional_branch(site)
                || candidate.is_enabled(&rails::OPERATOR) && is_only_clause_of_scope(site)
        }
        EditKind::ReplaceLiteral => candidate.is_enabled(&rails::OPERATOR) && is_all_sql_of_clause(site),
        EditKind::RemoveOutput => candidate.is_enabled(&conditional::OPERATOR) && may_print_nothing(site),
        _ => false,
    }
}

/// Forcing the condition of `<%= a if b %>` or `<%= b ? a : "" %>` prints nothing too.
fn may_print_nothing(site: Site) -> bool {
    let is_blank = |branch| matches!(site.text(branch), b"nil" | b"''" | b"\"\"");
    Conditional::of(site.node)
        .is_some_and(|it| it.only_asks() && (it.branches().count() == 1 || it.branches().any(is_blank)))
}

/// A scope that gives `nil` finds all records, as it does without its clause.
fn is_only_clause_of_scope(site: Site) -> bool {
    let Some(call) = site.call().filter(|call| rails::remove_clause(site, call).is_some()) else { return false };
    let lambda = site.parent().filter(|lambda| Block::of(lambda.node).is_some());
    let is_scope = |call: Call| matches!(call.name, "scope" | "default_scope");
    call.chain().last().is_some_and(|first| first.receiver.is_none())
        && call.chain().count() == if call.name == "not" { 2 } else { 1 }
        && lambda.is_some_and(|it| {
            Call::through_block(it.node).is_some_and(is_scope) || it.argument_of_declaration().is_some_and(is_scope)
        })
}

/// Rails skips an empty `where` or `order`.
fn is_all_sql_of_clause(site: Site) -> bool {
    is_string(site.node)
        && site.argument_of().is_some_and(|(clause, call)| {
            let is_all = if call.name == "where" {
                site.is(&call.arguments[0])
            } else {
                call.name == "order" && call.arguments.len() == 1
            };
            is_all && site.text(site.node).len() > 2 && rails::remove_clause(clause, &call).is_some()
        })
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
