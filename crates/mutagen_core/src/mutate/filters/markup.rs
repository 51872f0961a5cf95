use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::{is_string, key_of, subtree};
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "markup",
    summary: "In an ERB template, what is as fixed as its HTML: the strings given to helpers or instance variables, options such as `size:`, `data:` and `cached:`, and tags that print only a translation, an asset or a fixed element",
    examples: &[("<%= link_to name, note, class: \"big\" %>", "<%= link_to name, note, class: \"\" %>")],
    applies,
};

const LOOKS: &[&str] = &[
    "class",
    "style",
    "size",
    "width",
    "height",
    "rows",
    "cols",
    "data",
    "aria",
    "autofocus",
    "required",
    "maxlength",
    "cached",
];
const FIXED_OUTPUT: &[&str] = &["t", "l", "translate", "image_tag", "csrf_meta_tags", "csp_meta_tag"];
const FORM_PARTS: &[&str] = &["_field", "_area", "textarea", "label", "submit", "button", "select", "box"];

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    if !site.is_in_markup() || candidate.is_in_condition() {
        return false;
    }
    match candidate.change.kind {
        EditKind::RemoveOutput => is_fixed_output(site),
        EditKind::ReplaceLiteral if is_string(site.node) => {
            is_given_to_helper(site) || is_about_looks(site) || is_title(site)
        }
        EditKind::ReplaceLiteral => is_about_looks(site),
        _ => matches!(site.node, Node::True(_) | Node::False(_)) && is_about_looks(site),
    }
}

fn is_data(node: &Node) -> bool {
    matches!(node, Node::Pair(_) | Node::Hash(_) | Node::Kwargs(_) | Node::Array(_))
}

fn is_fixed_output(site: Site) -> bool {
    let is_literal = |node: &Node| {
        is_data(node) || matches!(node, Node::Str(_) | Node::Sym(_) | Node::Int(_) | Node::True(_) | Node::False(_))
    };
    site.call().is_some_and(|call| {
        let is_asset = call.name.ends_with("_link_tag") || call.name.starts_with("javascript_");
        call.receiver.map_or(FIXED_OUTPUT.contains(&call.name) || is_asset, |receiver| site.text(receiver) == b"tag")
            && call.arguments.iter().flat_map(subtree).all(is_literal)
    })
}

/// As in `@page_title = "Sign in"`, which a layout prints.
fn is_title(string: Site) -> bool {
    let holder = string.outwards().skip(1).find(|site| !matches!(site.node, Node::IfTernary(_)));
    holder.is_some_and(|holder| matches!(holder.node, Node::Ivasgn(_)))
}

fn is_about_looks(site: Site) -> bool {
    let mut options = site.outwards().skip(1).take_while(|site| is_data(site.node));
    options.any(|option| key_of(option.node).is_some_and(|key| LOOKS.contains(&key)))
}

/// The strings in a path, a question or the name of a Turbo frame decide what the page does.
fn is_given_to_helper(string: Site) -> bool {
    let outermost = string.outwards().skip(1).take_while(|site| is_data(site.node)).last().unwrap_or(string);
    let argument =
        if matches!(outermost.node, Node::Kwargs(_)) { outermost.children().next() } else { Some(outermost) };
    argument.and_then(Site::argument_of).is_some_and(|(_, Call { receiver, name, .. })| match receiver {
        None => !name.starts_with("turbo_") && !["?", "_path", "_url"].iter().any(|end| name.ends_with(end)),
        Some(receiver) => string.text(receiver) == b"tag" || FORM_PARTS.iter().any(|end| name.ends_with(end)),
    })
}
