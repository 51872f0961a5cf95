use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::Site;
use crate::walk::syntax::{Call, Conditional, holds, is_string, symbol_name};

pub const FILTER: Filter = Filter {
    name: "message",
    summary: "The wording of an exception, a `warn` or a validation error, and conditions that only choose an exception's wording",
    examples: &[
        ("raise Late, \"too late\"", "raise Late, \"\""),
        ("paid? ? raise(Late, refund) : raise(Late, sorry)", "true ? raise(Late, refund) : raise(Late, sorry)"),
    ],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    // Removing a string's statement or the branch it stands in is more than a change of wording.
    let mut around = site.outwards().skip(usize::from(candidate.operator != "literal"));
    around.any(|text| is_string(text.node) && is_message(text)) || site.outwards().any(only_chooses_wording)
}

/// A condition or a `when` pattern, where every way on raises the same class of error.
fn only_chooses_wording(test: &Site) -> bool {
    let choice = match (test.parent, test.parent_node()) {
        (Some(arm), Some(Node::When(when))) if !holds(&when.body, test.node) => arm.parent_node(),
        (_, choice) => choice.filter(|_| test.condition_of().is_some_and(|it| it.only_asks())),
    };
    choice.is_some_and(|choice| class_always_raised(test, choice).is_some())
}

fn class_always_raised<'a>(site: &Site<'a>, code: &Node) -> Option<&'a [u8]> {
    let branches = match (code, Conditional::of(code)) {
        (_, Some(choice)) => vec![choice.if_true?, choice.if_false?],
        (Node::Case(case), _) => case.when_bodies.iter().chain([case.else_body.as_deref()?]).collect(),
        (Node::When(arm), _) => vec![arm.body.as_deref()?],
        _ => {
            let [class @ Node::Const(_), _message] = Call::of(code).filter(Call::raises)?.arguments else {
                return None;
            };
            return Some(site.text(class));
        }
    };
    let mut classes = branches.into_iter().map(|branch| class_always_raised(site, branch));
    let first = classes.next()??;
    classes.all(|class| class == Some(first)).then_some(first)
}

fn is_message(text: &Site) -> bool {
    let Some(parent) = text.parent else { return false };
    match parent.node {
        Node::Pair(option) => symbol_name(&option.key) == Some("message") && is_validation_option(parent),
        Node::Super(call) => text.is(&call.args[0]) && is_in_exception_class(text),
        Node::Optarg(argument) => matches!(&*argument.name, "message" | "msg") && is_in_exception_class(text),
        Node::Begin(_) if !text.has_next_statement() => is_message(parent),
        Node::IfTernary(_) => is_message(parent),
        Node::Def(method) => method.name == "message" && is_in_exception_class(text),
        other => Call::of(other).is_some_and(|call| match call.name {
            "+" => is_message(parent),
            "new" => call.arguments.first().is_some_and(|first| text.is(first)) && is_raised(parent),
            "warn" => call.receiver.is_none(),
            "add" => is_errors(call.receiver) && call.arguments.get(1).is_some_and(|second| text.is(second)),
            _ => call.raises() && call.arguments.iter().take(2).any(|argument| text.is(argument)),
        }),
    }
}

fn is_errors(receiver: Option<&Node>) -> bool {
    receiver.and_then(Call::of).is_some_and(|call| call.name == "errors")
}

fn is_raised(error: &Site) -> bool {
    error.parent_node().and_then(Call::of).is_some_and(|call| call.raises())
}

fn is_validation_option(option: &Site) -> bool {
    let call = option.outwards().find_map(|site| Call::of(site.node));
    call.is_some_and(|call| {
        call.receiver.is_none() && call.name.starts_with("validates") || call.name == "add" && is_errors(call.receiver)
    })
}

fn is_in_exception_class(site: &Site) -> bool {
    let class = site.outwards().find_map(|site| if let Node::Class(class) = site.node { Some(class) } else { None });
    let superclass = class.and_then(|class| class.superclass.as_deref()).map(|superclass| site.text(superclass));
    superclass.is_some_and(|name| name.ends_with(b"Error") || name.ends_with(b"Exception"))
}
