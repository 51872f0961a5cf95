use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use super::rails::is_parameter_of;
use crate::mutate::walk::{Change, EditKind, Site};
use crate::syntax::nodes::key_of;
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "access",
    summary: "One action leaves an `only:` or an `except:`, one filter a list, and one parameter an `expect!` or the end of a nested list. `allow_*` and `skip_*` lose their limits. `rate_limit`, forgery protection, basic authentication and `authorize_resource` are dropped",
    availability: Availability::DefaultInRails,
    examples: &[
        ("before_action :authorize, only: %i[edit update]", "before_action :authorize, only: %i[update]"),
        ("allow_unauthenticated_access only: :show", "allow_unauthenticated_access"),
    ],
    changes,
};

const GUARDS: &[&str] = &[
    "rate_limit",
    "protect_from_forgery",
    "http_basic_authenticate_with",
    "authorize_resource",
    "load_and_authorize_resource",
];

fn changes(site: Site) -> Vec<Change> {
    let item = if is_listed_filter(site) {
        site.remove_argument().map(|removal| removal.of_kind(EditKind::RemoveFilter))
    } else {
        (is_limit_of_exemption(site) || is_parameter_of(site, "expect!")).then(|| site.remove_argument()).flatten()
    };
    [item, remove_action(site), remove_nested_parameter(site), site.remove_declaration(|name| GUARDS.contains(&name))]
        .into_iter()
        .flatten()
        .collect()
}

fn is_filter(call: &Call) -> bool {
    call.name.ends_with("_action")
}

/// Without the only action in a list, the filter or the option might as well be gone, and those are other mutants.
fn remove_action(site: Site) -> Option<Change> {
    let (option, key) = site.one_of_several()?.value_of().filter(|(_, key)| matches!(*key, "only" | "except"))?;
    option.argument_of_declaration().filter(|call| is_filter(call) || site.is_in_controller())?;
    let description = format!("removed `{}` from `{key}:`", site.excerpt(site.range()));
    Some(site.remove_item()?.of_kind(EditKind::RemoveAction).described(description))
}

fn is_listed_filter(site: Site) -> bool {
    let is_name = |node: &&Node| matches!(node, Node::Sym(_));
    let has_several = |call: Call| is_filter(&call) && call.arguments.iter().filter(is_name).count() > 1;
    is_name(&site.node) && site.argument_of_declaration().is_some_and(has_several)
}

fn is_limit_of_exemption(site: Site) -> bool {
    let exempts = |call: Call| {
        call.name.starts_with("skip_") || call.name.starts_with("allow_") && call.name.ends_with("_access")
    };
    matches!(key_of(site.node), Some("only" | "except" | "if" | "unless"))
        && site.argument_of_declaration().is_some_and(exempts)
}

/// `tags: []` in `[:name, tags: []]` is in a hash without braces, which the `rails` operator leaves whole.
fn remove_nested_parameter(site: Site) -> Option<Change> {
    let hash = site.parent().filter(|parent| matches!(parent.node, Node::Hash(hash) if hash.begin_l.is_none()))?;
    ["permit", "expect", "expect!"].into_iter().find(|method| is_parameter_of(site, method))?;
    let (own, others) = (site.range(), || hash.children().map(Site::range));
    let range = match (others().filter(|it| it.end <= own.start).last(), others().find(|it| it.start >= own.end)) {
        (_, Some(next)) => own.start..next.start,
        (Some(previous), None) => previous.end..own.end,
        (None, None) => hash.remove_item()?.range,
    };
    Some(Change { range, ..site.remove_part(own) })
}
