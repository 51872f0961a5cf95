use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::key_of;
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "response",
    summary: "The status of `head`, `render` or a redirect changes. A redirect goes elsewhere. A key leaves rendered JSON. `rescue_from` is dropped",
    availability: Availability::DefaultInRails,
    examples: &[("head :forbidden", "head :ok"), ("redirect_to note", "redirect_to \"/elsewhere\"")],
    changes,
};

const REDIRECTS: &[&str] = &["redirect_to", "redirect_back", "redirect_back_or_to"];

fn changes(site: Site) -> Vec<Change> {
    let key = (is_json_key(site) || is_extracted_attribute(site)).then(|| site.remove_item()).flatten();
    let key = key.map(|it| it.described(format!("removed `{}` from the JSON", site.excerpt(site.range()))));
    let handler = site.remove_declaration(|name| name == "rescue_from");
    [change_status(site), redirect_elsewhere(site), key, handler].into_iter().flatten().collect()
}

/// A helper's `render` may pass a partial a local named `status`.
fn is_response(site: Site, call: &Call, names: &[&str]) -> bool {
    names.contains(&call.name) && call.receiver.is_none() && site.is_in_controller()
}

fn change_status(site: Site) -> Option<Change> {
    if matches!(site.node, Node::IfTernary(_) | Node::Begin(_)) || site.condition_of().is_some() {
        return None;
    }
    let is_choice =
        |site: &Site| matches!(site.node, Node::IfTernary(_) | Node::Begin(_)) && site.condition_of().is_none();
    let whole = site.outwards().skip(1).take_while(is_choice).last().unwrap_or(site);
    let call = match whole.value_of() {
        Some((option, "status")) if option.range().start < site.range().start => option.argument_of()?.1,
        _ => whole.first_argument_of().filter(|call| call.name == "head")?,
    };
    let status = match site.text(site.node) {
        b":found" | b"302" if is_response(site, &call, REDIRECTS) => ":moved_permanently",
        _ if is_response(site, &call, REDIRECTS) => ":found",
        _ if !is_response(site, &call, &["head", "render"]) || matches!(site.node, Node::Splat(_)) => return None,
        // No client tells one empty success from another.
        b":ok" | b"200" | b":no_content" | b"204" => ":bad_request",
        _ => ":ok",
    };
    Some(
        site.replace(status).described(format!("replaced the status `{}` with `{status}`", site.excerpt(site.range()))),
    )
}

fn redirect_elsewhere(site: Site) -> Option<Change> {
    let call = match site.value_of() {
        Some((option, "fallback_location")) if option.range().start < site.range().start => option.argument_of()?.1,
        // As in `redirect_to action: :show`.
        _ if matches!(site.node, Node::Kwargs(_)) => {
            site.parent()?.call().filter(|call| call.name == "redirect_to" && site.is(&call.arguments[0]))?
        }
        _ => site.first_argument_of().filter(|_| !matches!(site.node, Node::Splat(_) | Node::ForwardedArgs(_)))?,
    };
    let description = format!("redirected elsewhere than `{}`", site.excerpt(site.range()));
    is_response(site, &call, REDIRECTS).then(|| site.replace("\"/elsewhere\"").described(description))
}

/// A pair at any depth of `render json:`, also in a `map`, or an attribute that `as_json` is told to give or to hide.
fn is_json_key(site: Site) -> bool {
    let is_json = |option: Site| {
        key_of(option.node) == Some("json") && option.argument_of().is_some_and(|(_, call)| call.name == "render")
    };
    let is_data = |site: &Site| match site.node {
        Node::Block(_) | Node::Numblock(_) => Call::through_block(site.node).is_some_and(|call| call.name == "map"),
        node => matches!(node, Node::Pair(_) | Node::Hash(_) | Node::Array(_)),
    };
    if matches!(site.node, Node::Pair(_)) {
        return site.outwards().skip(1).take_while(is_data).any(is_json);
    }
    let option = site.one_of_several().and_then(Site::value_of);
    let option = option.filter(|(_, key)| matches!(*key, "only" | "except" | "methods"));
    option
        .and_then(|(option, _)| option.argument_of())
        .is_some_and(|(_, call)| matches!(call.name, "as_json" | "to_json"))
}

/// In Jbuilder's `json.extract! note, :id, :title`, and the same after `json.()`, `json.array!` or a key.
fn is_extracted_attribute(site: Site) -> bool {
    let extracts = |(_, call): (Site, Call)| {
        (matches!(call.name, "extract!" | "array!") || !call.name.ends_with('!'))
            && !site.is(&call.arguments[0])
            && call.receiver.is_some_and(|receiver| site.text(receiver) == b"json")
            && call.arguments.len() > 2
    };
    matches!(site.node, Node::Sym(_)) && site.argument_of().is_some_and(extracts)
}
