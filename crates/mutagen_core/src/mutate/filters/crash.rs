use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::{subtree, symbol_name};
use crate::syntax::views::{Call, Method};

pub const FILTER: Filter = Filter {
    name: "crash",
    summary: "Edits that could only raise: one action goes without the `set_`, `find_` or `load_` filter that finds its record, or a template renders a partial with no name or gets `[nil]` for a list",
    examples: &[
        ("before_action :find_note, only: %i[show edit]", "before_action :find_note, only: %i[show]"),
        ("<%= turbo_stream.update note, partial: \"form\" %>", "<%= turbo_stream.update note, partial: \"\" %>"),
    ],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let loads = |filter: &Node| symbol_name(filter).is_some_and(|name| finds_record(site, name));
    match candidate.change.kind {
        EditKind::RemoveFilter => loads(site.node),
        EditKind::RemoveAction => {
            site.outwards().find_map(Site::declaration).is_some_and(|call| call.arguments.iter().any(loads))
        }
        EditKind::ReplaceLiteral => {
            site.source.template().is_some() && (matches!(site.node, Node::Array(_)) || names_template(site))
        }
        _ => false,
    }
}

/// `set_locale` finds none, so a `set_` or a `load_` counts only where this file shows what it does.
fn finds_record(site: Site, filter: &str) -> bool {
    let mut methods = site.file.tree.nodes().filter_map(|(_, node)| Method::of(node));
    let Some(body) = methods.find(|method| method.name == filter).and_then(|method| method.body) else {
        return filter.starts_with("find_");
    };
    ["set_", "find_", "load_"].iter().any(|start| filter.starts_with(start))
        && subtree(body).any(|node| matches!(node, Node::Ivasgn(_)))
        && subtree(body).filter_map(Call::of).any(|call| call.name.starts_with("find"))
}

fn names_template(string: Site) -> bool {
    string.value_of().is_some_and(|(_, key)| matches!(key, "partial" | "template"))
        || string.first_argument_of().is_some_and(|call| call.name == "partial!")
}
