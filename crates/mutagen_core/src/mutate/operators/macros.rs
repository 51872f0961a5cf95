use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use super::rails::is_validation_or_callback;
use crate::mutate::walk::{Change, Piece, Site};
use crate::syntax::nodes::{holds, key_of, subtree, symbol_name, value_of};
use crate::syntax::views::Call;

pub const OPERATOR: Operator = Operator {
    name: "macro",
    summary: "`encrypts`, `normalizes`, `attr_readonly`, `broadcasts*`, `retry_on`, `discard_on`, `limits_concurrency`, `touch:` and `on:` are dropped. A validation's limit lets one more through. A mail loses a recipient",
    availability: Availability::DefaultInRails,
    examples: &[
        ("validates :name, length: { maximum: 50 }", "validates :name, length: { maximum: 51 }"),
        ("mail to: user, cc: owner", "mail to: user"),
    ],
    changes,
};

/// These take a list of attributes or errors.
const WITH_LISTS: &[&str] = &["encrypts", "normalizes", "attr_readonly", "retry_on", "discard_on"];
const UPPER_LIMITS: &[&str] = &["maximum", "is", "less_than", "less_than_or_equal_to"];
const LOWER_LIMITS: &[&str] = &["minimum", "greater_than", "greater_than_or_equal_to"];

fn changes(site: Site) -> Vec<Change> {
    let is_dropped =
        |name: &str| WITH_LISTS.contains(&name) || name.starts_with("broadcasts") || name == "limits_concurrency";
    let is_item = site.argument_of_declaration().is_some_and(|call| is_droppable_argument(site, &call));
    let item = is_item.then(|| site.remove_argument()).flatten();
    [site.remove_declaration(is_dropped), item, loosen_limit(site), lose_recipient(site)]
        .into_iter()
        .flatten()
        .collect()
}

fn is_droppable_argument(site: Site, call: &Call) -> bool {
    let is_name = |node: &&Node| matches!(node, Node::Sym(_) | Node::Const(_));
    let names = |event| subtree(site.node).any(|node| symbol_name(node) == Some(event));
    match key_of(site.node) {
        Some("touch") if matches!(value_of(site.node), Some(Node::False(_))) => false,
        Some("touch") => matches!(call.name, "belongs_to" | "has_one" | "delegated_type"),
        // Validations run on both anyway.
        Some("on") if call.name.contains("validat") && names("create") && names("update") => false,
        Some("on") => is_validation_or_callback(call.name),
        _ => {
            WITH_LISTS.contains(&call.name) && is_name(&site.node) && call.arguments.iter().filter(is_name).count() > 1
        }
    }
}

fn loosen_limit(site: Site) -> Option<Change> {
    let (is_upper, option) = match site.parent_node()? {
        Node::Irange(range) => (holds(&range.right, site.node), range_option(site)?),
        Node::Erange(range) => (holds(&range.right, site.node), range_option(site)?),
        _ => site.value_of().and_then(|(option, key)| {
            let is_upper = UPPER_LIMITS.contains(&key);
            (is_upper || LOWER_LIMITS.contains(&key)).then_some((is_upper, option))
        })?,
    };
    let validator = option.parent()?.value_of().map_or(option, |(validator, _)| validator);
    let call = validator.argument_of_declaration()?;
    let kind = call.name.strip_prefix("validates_").and_then(|it| it.strip_suffix("_of")).or(key_of(validator.node))?;
    if !call.name.starts_with("validates") || !matches!(kind, "length" | "size" | "numericality" | "comparison") {
        return None;
    }
    let original = site.excerpt(site.range());
    let moved = match site.node {
        Node::Int(_) => {
            let number = original.replace('_', "").parse::<i64>().ok()?.checked_add(if is_upper { 1 } else { -1 })?;
            (number >= 0 || !matches!(kind, "length" | "size")).then(|| vec![Piece::Made(number.to_string())])?
        }
        Node::Const(_) => vec![Piece::Copy(site.range()), Piece::Text(if is_upper { " + 1" } else { " - 1" })],
        _ => return None,
    };
    let description = format!("{} the limit `{original}` by one", if is_upper { "raised" } else { "lowered" });
    Some(Change::new(site.range(), moved, description))
}

/// For `in: 1..5`, `within: 1..5` and `length: 1..5`.
fn range_option(end: Site<'_>) -> Option<Site<'_>> {
    end.parent()?.value_of().filter(|(_, key)| matches!(*key, "in" | "within" | "length")).map(|(option, _)| option)
}

/// A mail with no recipient at all would only raise, so the last one gives way to a stranger.
fn lose_recipient(site: Site) -> Option<Change> {
    let recipients = |option: Site| {
        let (_, call) = option.argument_of().filter(|(_, call)| call.name == "mail" && call.receiver.is_none())?;
        let is_recipient = |node: &&Node| matches!(key_of(node), Some("to" | "cc" | "bcc"));
        is_recipient(&option.node).then(|| call.items().into_iter().filter(is_recipient).count())
    };
    let is_listed =
        site.one_of_several().and_then(Site::value_of).is_some_and(|(option, _)| recipients(option).is_some());
    let change = match site.value_of() {
        _ if is_listed || recipients(site).is_some_and(|count| count > 1) => site.remove_item()?,
        Some((option, _)) if recipients(option) == Some(1) && option.range().start < site.range().start => {
            site.replace("\"nobody@example.com\"")
        }
        None if recipients(site) == Some(1) && site.text(site.node) == b"to:" => {
            site.replace("to: \"nobody@example.com\"")
        }
        _ => return None,
    };
    Some(change.described(format!("removed the recipient `{}`", site.excerpt(site.range()))))
}
