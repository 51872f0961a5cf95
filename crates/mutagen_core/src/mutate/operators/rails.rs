use std::sync::LazyLock;

use lib_ruby_parser::Node;
use regex::Regex;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, Site};
use crate::syntax::nodes::{is_string, key_of, statements};
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "rails",
    summary: "Drops a validation, callback, filter or `dependent:`; an `if:`, `unless:`, `only:` or `except:` option; a `where`, `order` or `limit`; a permitted parameter. `save!` becomes `save`, and so do its kin",
    availability: Availability::DefaultInRails,
    examples: &[
        ("User.where(admin: true).first", "User.all.first"),
        ("params.permit(:name, :role)", "params.permit(:name)"),
        ("order.save!", "order.save"),
    ],
    changes,
};

static VALIDATION_OR_CALLBACK: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x)^(
        validates?!? | validates_(with|each|associated|[a-z]+_of)
        | (before|after|around)_(validation|save|create|update|destroy|commit|perform|enqueue|deliver)
        | after_(rollback|initialize|find|touch|discard|(create|update|destroy|save)_commit)
        | (prepend_|append_|skip_)?(before|after|around)_action
    )$";
    Regex::new(pattern).expect("a valid pattern")
});

const ASSOCIATIONS: &[&str] = &["belongs_to", "has_one", "has_many", "has_one_attached", "has_many_attached"];
const RESTRICTIONS: &[&str] = &["if", "unless", "only", "except"];
/// The options of `validates` that are no validator.
const VALIDATES_OPTIONS: &[&str] =
    &["if", "unless", "on", "except_on", "allow_nil", "allow_blank", "strict", "message"];
const QUERY_METHODS: &[&str] =
    &["all", "where", "order", "limit", "offset", "joins", "left_joins", "includes", "preload", "group", "unscoped"];
const RAISING: &[(&str, &str)] = &[
    ("save!", "save"),
    ("update!", "update"),
    ("create!", "create"),
    ("destroy!", "destroy"),
    ("find_by!", "find_by"),
    ("find_or_create_by!", "find_or_create_by"),
    ("create_or_find_by!", "create_or_find_by"),
    ("first_or_create!", "first_or_create"),
    ("first!", "first"),
    ("last!", "last"),
    ("take!", "take"),
];

fn changes(site: Site) -> Vec<Change> {
    let mut changes = Vec::new();
    if is_droppable_option(site).unwrap_or(false) || is_parameter_of(site, "permit") || is_parameter_of(site, "expect")
    {
        changes.extend(site.remove_item());
    }
    let Some(call) = site.call() else { return changes };
    if is_declaration(site, &call) && VALIDATION_OR_CALLBACK.is_match(call.name) && site.with_block().is_statement() {
        changes.push(site.with_block().remove_statement());
    }
    changes.extend(remove_clause(site, &call));
    if let Some(selector) = call.selector.filter(|_| call.name.ends_with('!') && may_reach_rails(site, &call)) {
        changes.extend(site.replace_token(selector, RAISING));
    }
    changes
}

fn is_declaration(site: Site, call: &Call) -> bool {
    call.receiver.is_none() && !site.is_in_routine() && may_reach_rails(site, call)
}

/// Without a receiver, a call can only reach Rails in a module, or in a class that inherits or includes something.
fn may_reach_rails(site: Site, call: &Call) -> bool {
    let mixes_in = |node: &Node| Call::of(node).is_some_and(|call| matches!(call.name, "include" | "extend"));
    let inherits = |site: Site| match site.node {
        Node::Class(class) => {
            Some(class.superclass.is_some() || class.body.iter().flat_map(|body| statements(body)).any(mixes_in))
        }
        Node::Module(_) => Some(true),
        _ => None,
    };
    call.receiver.is_some() || site.outwards().find_map(inherits).unwrap_or(false)
}

pub(super) fn is_validation_or_callback(name: &str) -> bool {
    VALIDATION_OR_CALLBACK.is_match(name)
}

fn is_droppable_option(site: Site) -> Option<bool> {
    let key = key_of(site.node)?;
    let owner = site.parent()?.parent()?;
    let call = owner.call().filter(|call| is_declaration(owner, call))?;
    if ASSOCIATIONS.contains(&call.name) {
        return Some(key == "dependent");
    }
    let is_validator = |key: &str| call.name == "validates" && !VALIDATES_OPTIONS.contains(&key);
    let validators = call.items().into_iter().filter_map(key_of).filter(|key| is_validator(key)).count();
    let takes_restrictions = call.name == "with_options" || VALIDATION_OR_CALLBACK.is_match(call.name);
    Some(takes_restrictions && RESTRICTIONS.contains(&key) || is_validator(key) && validators > 1)
}

/// A name or a nested pair, at any depth, in a call of `permit`, `params.expect` or `params.expect!`.
pub(super) fn is_parameter_of(site: Site, method: &str) -> bool {
    if !matches!(site.node, Node::Sym(_) | Node::Str(_) | Node::Pair(_)) {
        return false;
    }
    let is_list = |site: &Site| matches!(site.node, Node::Array(_) | Node::Hash(_) | Node::Kwargs(_) | Node::Pair(_));
    let owner = site.outwards().skip(1).find(|site| !is_list(site));
    let Some((call, receiver)) = owner.and_then(Site::call).and_then(|call| Some((call, call.receiver?))) else {
        return false;
    };
    let names_parameters = || site.text(receiver).windows(5).any(|word| word == b"param");
    match call.name {
        name if name != method => false,
        "permit" => names_parameters() || Call::of(receiver).is_some_and(|call| call.name == "require"),
        // The outer key of `expect` is the required one.
        _ => names_parameters() && !call.items().into_iter().any(|item| site.is(item)),
    }
}

pub fn remove_clause(site: Site, call: &Call) -> Option<Change> {
    let clause = match call.name {
        "not" => Call::of(call.receiver?).filter(|inner| inner.name == "where" && inner.arguments.is_empty())?,
        "where" | "order" | "limit" if is_query(site, call) => *call,
        _ => return None,
    };
    if !may_reach_rails(site, &clause) {
        return None;
    }
    let clause_range = clause.selector?.begin..site.range().end;
    let description = format!("removed `{}` from the query", site.excerpt(clause_range.clone()));
    let is_class = |receiver: &Node| {
        matches!(receiver, Node::Const(_) | Node::Self_(_))
            || ["class", "klass", "model"].iter().any(|name| site.text(receiver).ends_with(name.as_bytes()))
    };
    let change = if clause.receiver.is_none_or(is_class) {
        site.replace_part(clause_range, "all")
    } else {
        site.remove_link(&clause)?
    };
    Some(change.described(description))
}

/// `order` and `limit` are common names, so they need a typical argument or the company of other query methods.
fn is_query(site: Site, call: &Call) -> bool {
    let Some(argument) = call.arguments.first().filter(|_| site.with_block().is(site.node)) else { return false };
    let is_typical = match call.name {
        "order" => is_string(argument) || matches!(argument, Node::Sym(_) | Node::Kwargs(_)),
        "limit" => matches!(argument, Node::Int(_) | Node::Const(_)),
        _ => true,
    };
    let is_query_method = |call: Call| QUERY_METHODS.contains(&call.name);
    let mut callers = site.outwards().skip(1).filter_map(|site| Call::through_block(site.node));
    is_typical
        || matches!(call.receiver, Some(Node::Const(_)))
        || call.chain().skip(1).any(is_query_method)
        || callers.any(|call| is_query_method(call) || matches!(call.name, "scope" | "default_scope"))
}
