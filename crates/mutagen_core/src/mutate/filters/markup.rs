use std::sync::LazyLock;

use lib_ruby_parser::Node;
use regex::bytes::Regex;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::nodes::{is_string, key_of, range, subtree, symbol_name};
use crate::syntax::views::{Call, Conditional};

pub const FILTER: Filter = Filter {
    name: "markup",
    summary: "In a template, what is as fixed as its HTML: wording and its case, page titles, cache keys, all that gives a `class`, a `style` or a tooltip, options such as `size:` and `data:`, and tags that print only a translation, an asset, a label, an icon, an avatar, a fixed link or a fixed element, and a condition that shows only a separator",
    examples: &[("<%= link_to name, note, class: \"big\" %>", "<%= link_to name, note, class: \"\" %>")],
    applies,
};

const ATTRIBUTES: &str = "class style title alt for width height fill stroke colspan rowspan placeholder tabindex";
const OPTIONS: &str = "size width height rows cols data aria autofocus autocomplete required maxlength tabindex hidden \
    local remote multipart include_blank only_path cached";
const DECORATIONS: &str = "t l h j raw escape_javascript title html_title content_tag image_tag label_tag \
    submit_tag button_tag link_to_function";
const ASSETS: &[&str] = &["image_", "asset_", "javascript_", "stylesheet_", "favicon_"];
const FORM_PARTS: &[&str] = &["_field", "_area", "textarea", "label", "submit", "button", "select", "box"];
const TAKE_TEXT: &str = "t translate join to_sentence strftime pluralize concat + <<";
const PICTURES: &str = "icon avatar gravatar logo";

/// Up to the next tag: elements with no text, and no attribute that could do anything.
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)\A(</?(hr|br|div|span|li|p)(\s+(class|style)="[^"<]*")*\s*/?>\s*)+<%"#).expect("a valid pattern")
});

fn applies(candidate: &Candidate) -> bool {
    let (site, kind) = (candidate.site, candidate.change.kind);
    if !site.is_in_markup() {
        return site.source.template().is_some() && kind == EditKind::ReplaceLiteral && is_cache_key(site);
    }
    let is_literal = kind == EditKind::ReplaceLiteral || matches!(site.node, Node::True(_) | Node::False(_));
    is_about_looks(site)
        || site.outwards().any(|outer| is_decorative(outer) || shows_only_a_separator(outer))
        || match kind {
            _ if candidate.is_in_condition() => false,
            EditKind::RemoveOutput => is_fixed(site),
            EditKind::RemoveStatement => is_title(site) || is_fixed(site),
            _ if is_literal => is_fixed_option(site) || is_cache_key(site) || is_string(site.node) && is_wording(site),
            _ => site.is_printed() && site.call().is_some_and(|call| lists("capitalize upcase downcase", call.name)),
        }
}

fn lists(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == name)
}

fn is_data(node: &Node) -> bool {
    matches!(node, Node::Pair(_) | Node::Hash(_) | Node::Kwargs(_) | Node::Array(_))
}

fn is_about_looks(site: Site) -> bool {
    let attribute = site.source.template().and_then(|template| template.attribute_at(site.range().start));
    attribute.is_some_and(|name| lists(ATTRIBUTES, name) || name.starts_with("aria-"))
        || site.outwards().skip(1).any(|option| matches!(key_of(option.node), Some("class" | "style")))
}

/// A picture beside the text that it stands for, or one that is hidden from screen readers.
fn is_decorative(site: Site) -> bool {
    let is_hidden = |call: &Call| {
        let aria = call.items().into_iter().find(|item| key_of(item) == Some("aria"));
        aria.is_some_and(|aria| subtree(aria).any(|node| key_of(node) == Some("hidden")))
    };
    let is_picture = |call: &Call| match call.name {
        "image_tag" => is_hidden(call),
        name => name.trim_end_matches("_tag").rsplit('_').next().is_some_and(|word| lists(PICTURES, word)),
    };
    site.is_printed() && site.call().is_some_and(|call| call.receiver.is_none() && is_picture(&call))
}

fn shows_only_a_separator(site: Site) -> bool {
    let is_separator =
        |it: &Node| matches!(it, Node::Int(_)) && SEPARATOR.is_match(&site.source.bytes[range(it).start..]);
    Conditional::of(site.node).is_some_and(|it| it.branches().next().is_some() && it.branches().all(is_separator))
}

fn is_fixed_option(literal: Site) -> bool {
    let mut options = literal.outwards().skip(1).take_while(|site| is_data(site.node));
    options.any(|option| key_of(option.node).is_some_and(|key| lists(OPTIONS, key)))
}

fn is_cache_key(literal: Site) -> bool {
    literal.outwards().filter_map(Site::argument_of).any(|(_, call)| matches!(call.name, "cache" | "cache!"))
}

/// Whether it comes out the same for every record and user. A stretch of markup stands in the tree as a number.
fn is_fixed(site: Site) -> bool {
    match site.node {
        Node::Str(_) | Node::Sym(_) | Node::Int(_) | Node::True(_) | Node::False(_) | Node::Nil(_) => true,
        Node::Dstr(_) | Node::Begin(_) | Node::Block(_) => site.children().all(is_fixed),
        node if is_data(node) => site.children().all(is_fixed),
        _ => site.call().is_some_and(|call| {
            let mut arguments = site.children().skip(usize::from(call.receiver.is_some()));
            decorates(site, &call) && arguments.all(is_fixed)
        }),
    }
}

fn decorates(site: Site, call: &Call) -> bool {
    let name = call.name;
    match site.receiver() {
        // Without a value these read what another template gave.
        None if name == "content_for" => call.arguments.len() > 1 || site.has_block(),
        None if ["icon", "svg", "translat"].iter().any(|word| name.contains(word)) => !call.arguments.is_empty(),
        None if name.starts_with("link_") || name.ends_with("_path") && call.arguments.is_empty() => true,
        None => lists(DECORATIONS, name) || is_asset(call) || name.contains("_meta_tag"),
        Some(text) if name == "html_safe" => is_fixed(text),
        Some(_) if name == "label" => !call.arguments.is_empty(),
        Some(owner) => matches!(name, "submit" | "button") || matches!(site.text(owner.node), b"tag" | b"I18n"),
    }
}

fn is_asset(call: &Call) -> bool {
    ASSETS.iter().any(|start| call.name.starts_with(start)) && call.receiver.is_none()
}

/// As in `@page_title = "Sign in"` or `content_for :title, name`, which a layout prints.
fn is_title(statement: Site) -> bool {
    let is_text = |value: Site| match value.node {
        Node::IfTernary(_) => value.children().skip(1).all(|branch| is_string(branch.node)),
        node => is_string(node) || value.call().is_some() && is_fixed(value),
    };
    let names_title = |call: Call| match call.name {
        "content_for" | "provide" => {
            call.arguments.first().and_then(symbol_name).is_some_and(|it| it.ends_with("title"))
        }
        name => name.ends_with("title") && !call.arguments.is_empty(),
    };
    matches!(statement.node, Node::Ivasgn(it) if it.name.ends_with("title") || statement.children().all(is_text))
        || Call::through_block(statement.node).is_some_and(|call| call.receiver.is_none() && names_title(call))
}

/// The strings in a path, a question, a key or the name of a Turbo frame decide what the page does.
fn is_wording(string: Site) -> bool {
    let passes_on =
        |site: &Site| is_data(site.node) || matches!(site.node, Node::IfTernary(_) | Node::Or(_) | Node::Begin(_));
    let Some(user) = string.outwards().skip(1).find(|site| !passes_on(site)) else { return true };
    let Some(call) = user.call() else {
        return match user.node {
            Node::When(_) | Node::InPattern(_) => string.is_statement(),
            other => !matches!(other, Node::Index(_) | Node::IndexAsgn(_)),
        };
    };
    match call.receiver {
        _ if call.name.ends_with(['?', '=']) => false,
        None if is_asset(&call) => true,
        None => !call.name.starts_with("turbo_") && !call.name.ends_with("_path") && !call.name.ends_with("_url"),
        Some(receiver) => {
            let owner = string.text(receiver);
            string.is(receiver)
                || owner == b"tag"
                || owner.ends_with(b"Component")
                || lists(TAKE_TEXT, call.name)
                || FORM_PARTS.iter().any(|end| call.name.ends_with(end))
        }
    }
}
