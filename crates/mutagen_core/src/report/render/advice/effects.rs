//! Advice for a statement, a template's tag or a method's body that was removed: where its effect can be seen.

use lib_ruby_parser::Node;

use super::branches;
use super::edit::Edit;
use super::wording::{look_up, or_redundant};
use crate::mutate::walk::Site;
use crate::syntax::nodes::{key_of, statements};
use crate::syntax::views::{Block, Call, Conditional};

const CALLS: &[(&str, &str)] = &[
    ("raise fail raise_*", "Assert on the class and the message of this error"),
    ("warn puts print", "Capture the output, and assert that it has this text"),
    ("redirect_*", "Assert on the status of this response, and on where it redirects to"),
    ("head", "Assert on the exact status of this response"),
    ("fresh_when expires_in expires_now", "Assert on the caching headers that this sets"),
    ("broadcast*", "Assert on the stream and the content of this broadcast"),
    ("stream_for stream_from", "Assert that the subscription has this stream"),
    ("perform_later", "Assert that this job is enqueued, with its arguments"),
    ("deliver_later deliver_now", "Assert that this is delivered, and to whom"),
    ("reload", "Change the row behind the loaded record in a test, and assert that the change is seen"),
    ("freeze", "Assert that the object is frozen"),
    ("content_for provide", "Assert that the layout shows this content"),
    (
        "save save! update update! update_all update_column* touch increment! decrement!",
        "Add a test where this changes what is stored, then reload and assert on the new value",
    ),
    (
        "destroy destroy! destroy_* delete delete_* clear clear_* remove_* purge purge_*",
        "Add a test where there is something for this to remove, and assert that it is gone afterwards",
    ),
    (
        "authenticate_* authorize authorize! ensure_* require_* verify_* validate! validate_* check_* assert_*",
        "Add a test with an input that this call must refuse or put right, and assert that it does",
    ),
];

const OUTPUTS: &[(&str, &str)] = &[
    ("csrf_meta_tag*", "Turn `allow_forgery_protection` on in a test, and assert that the page has these tags"),
    ("csp_meta_tag", "Set a content security policy in a test, and assert that the page has this tag"),
];

pub fn for_body(edit: &Edit) -> Option<String> {
    let (site, value) = (edit.site, edit.mutant.replacement.trim());
    let method = site.method()?;
    let body = site.outwards().find(|site| site.body_of().is_some())?;
    let advice = match (value, Conditional::of(body.node)) {
        ("true", _) => return Some(for_predicate("false or nil")),
        ("false", _) => return Some(for_predicate("true")),
        _ if method.name == "initialize" => {
            "Assert on a result that needs a value which it sets up, other than `nil`".into()
        }
        ("nil", Some(it)) if it.branches().count() == 1 => {
            branches::for_outcome(site, &it, it.if_true.is_some(), &site.quote(it.condition)).0
        }
        ("nil", _) => for_effect(body).unwrap_or_else(|| {
            format!("Assert on what it does or returns, in a test where {}", past_guard(body, "that is not just `nil`"))
        }),
        _ => format!("Assert on what it returns, in a test where that is not `{value}`"),
    };
    Some(or_redundant(&advice, "the method"))
}

fn for_predicate(answer: &str) -> String {
    let advice = format!("Add a test where it returns {answer}, and assert on that or on what its caller then does");
    or_redundant(&advice, "the check")
}

/// A body that starts with a guard does nothing in the tests that stop there.
fn past_guard(body: Site, otherwise: &str) -> String {
    let is_guard = |it: &Conditional| it.branches().all(branches::leaves);
    match statements(body.node).first().and_then(Conditional::of).filter(is_guard) {
        Some(it) => format!("{} is {}", body.quote(it.condition), it.if_true.is_none()),
        None => otherwise.into(),
    }
}

pub fn for_statement(site: Site) -> String {
    for_effect(site).unwrap_or_else(|| match site.node {
        Node::Super(_) | Node::ZSuper(_) => "Assert on what the inherited method does or returns here".into(),
        Node::Yield(_) => "Pass a block in a test, and assert that it runs".into(),
        _ if site.is_in_markup() => "Assert on the part of the page that this call sets or prints".into(),
        Node::Block(_) | Node::Numblock(_) => {
            "Add a test where this block runs, and assert on what the statement does or returns".into()
        }
        _ if site.is_value_unused() => {
            "Add a test where this call has something to change or refuse, and assert on that effect".into()
        }
        _ => "Assert on what this call does or returns, in a test where that is not just `nil`".into(),
    })
}

/// `None` unless the statement's form or name tells what it does.
fn for_effect(site: Site) -> Option<String> {
    if let Some(target) = assigned(site) {
        let input = match site.children().last().map(|value| value.node) {
            _ if site.is_in_markup() => {
                return Some(format!("Assert on what the page or its layout shows of {target}"));
            }
            _ if matches!(site.node, Node::AndAsgn(_)) => format!("{target} is truthy before this and changes here"),
            Some(Node::Nil(_) | Node::False(_)) => format!("{target} is set before this"),
            _ => format!("this gives {target} a new, truthy value"),
        };
        return Some(format!("Add a test where {input}, and assert on a result that reads it afterwards"));
    }
    let call = Call::through_block(site.node)?;
    let receiver = call.receiver.map(|receiver| site.quote(receiver));
    match (call.name, receiver) {
        ("<<" | "push" | "concat" | "append" | "unshift" | "merge!", Some(receiver)) => {
            Some(format!("Add a test where this adds something to {receiver}, and assert on a result that holds it"))
        }
        (name, Some(receiver)) if Block::of(site.node).is_some() && name.split('_').any(|it| it == "each") => {
            Some(format!("Add a test where {receiver} is not empty, and assert on what the block does for an element"))
        }
        // A helper's name may start like any of these, as `check_box_tag` does.
        _ if site.builds_markup() && !matches!(call.name, "content_for" | "provide" | "raise") => None,
        (name, _) => look_up(CALLS, name).map(str::to_owned),
    }
}

/// The variable, attribute or entry that a statement writes.
pub fn assigned(site: Site) -> Option<String> {
    let operator = match site.node {
        Node::Ivasgn(it) => it.operator_l,
        Node::Lvasgn(it) => it.operator_l,
        Node::IndexAsgn(it) => it.operator_l,
        Node::Send(it) => it.operator_l,
        Node::CSend(it) => it.operator_l,
        Node::OpAsgn(_) | Node::OrAsgn(_) | Node::AndAsgn(_) | Node::Masgn(_) => {
            return Some(site.children().next()?.quoted());
        }
        _ => None,
    };
    Some(format!("`{}`", site.excerpt(site.range().start..operator?.begin)))
}

pub fn for_output(site: Site) -> String {
    let call = Call::through_block(site.node);
    if let Some(advice) = call.and_then(|call| look_up(OUTPUTS, call.name)) {
        return advice.into();
    }
    let input = match site.node {
        Node::Yield(it) if !it.args.is_empty() => format!("the view has content for {}", site.quote(&it.args[0])),
        _ if call.is_some_and(|call| call.items().into_iter().any(|item| key_of(item) == Some("collection"))) => {
            "the collection is not empty".into()
        }
        _ => "it prints something".into(),
    };
    format!("Assert on what this tag prints, at its own place in the page, in a test where {input}")
}
