use std::ops::Range;

use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, File, Site};
use crate::syntax::nodes::{holds, is_string, key_of, symbol_name};
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "message",
    summary: "The wording of an exception, a `warn`, a validation error or a flash",
    examples: &[("raise Late, \"too late\"", "raise Late, \"\"")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    // Removing a string's statement or the branch it stands in is more than a change of wording.
    let mut around = site.outwards().skip(usize::from(!candidate.is(EditKind::ReplaceLiteral)));
    around.any(|text| is_string(text.node) && is_message(text))
}

/// Where the file's messages are, in order.
pub fn wordings(file: &File) -> Vec<Range<usize>> {
    let messages = Site::all(file).filter(|text| is_string(text.node) && is_message(*text));
    let mut ranges: Vec<_> = messages.map(Site::range).collect();
    ranges.sort_by_key(|range| range.start);
    ranges
}

fn is_message(text: Site) -> bool {
    let Some(parent) = text.parent() else { return false };
    match parent.node {
        Node::Pair(option) => {
            symbol_name(&option.key) == Some("message") && is_validation_option(parent) || is_flash_option(parent)
        }
        Node::IndexAsgn(entry) => holds(&entry.value, text.node) && is_flash(&entry.recv),
        Node::Super(call) => text.is(&call.args[0]) && is_in_exception_class(text),
        Node::Optarg(argument) => matches!(&*argument.name, "message" | "msg") && is_in_exception_class(text),
        Node::Begin(_) if !text.has_next_statement() => is_message(parent),
        Node::IfTernary(_) => is_message(parent),
        Node::Def(method) => method.name == "message" && is_in_exception_class(text),
        other => Call::of(other).is_some_and(|call| match call.name {
            "+" => is_message(parent),
            "new" => call.arguments.first().is_some_and(|first| text.is(first)) && is_raised(parent),
            "notice=" | "alert=" => call.receiver.is_some_and(is_flash),
            "t" | "translate" => call.arguments.first().is_some_and(|key| text.is(key)) && is_flashed(parent),
            "warn" => call.receiver.is_none(),
            "add" => is_errors(call.receiver) && call.arguments.get(1).is_some_and(|second| text.is(second)),
            _ => call.raises() && call.arguments.iter().take(2).any(|argument| text.is(argument)),
        }),
    }
}

fn is_flash(node: &Node) -> bool {
    Call::of(node).is_some_and(|call| call.chain().take(2).any(|link| link.name == "flash"))
}

/// The `notice:` or `alert:` of a redirect, or an entry of its `flash:`.
fn is_flash_option(option: Site) -> bool {
    let option = option.parent().and_then(Site::value_of).map_or(option, |(outer, _)| outer);
    matches!(key_of(option.node), Some("notice" | "alert" | "flash"))
        && option.argument_of().is_some_and(|(_, call)| call.name.starts_with("redirect_"))
}

fn is_flashed(value: Site) -> bool {
    value.parent().is_some_and(|parent| match parent.node {
        Node::IndexAsgn(entry) => is_flash(&entry.recv),
        _ => is_flash_option(parent),
    })
}

fn is_errors(receiver: Option<&Node>) -> bool {
    receiver.and_then(Call::of).is_some_and(|call| call.name == "errors")
}

fn is_raised(error: Site) -> bool {
    error.parent_node().and_then(Call::of).is_some_and(|call| call.raises())
}

fn is_validation_option(option: Site) -> bool {
    let call = option.outwards().find_map(|site| Call::of(site.node));
    call.is_some_and(|call| {
        call.receiver.is_none() && call.name.starts_with("validates") || call.name == "add" && is_errors(call.receiver)
    })
}

fn is_in_exception_class(site: Site) -> bool {
    let class = site.outwards().find_map(|site| if let Node::Class(class) = site.node { Some(class) } else { None });
    let superclass = class.and_then(|class| class.superclass.as_deref()).map(|superclass| site.text(superclass));
    superclass.is_some_and(|name| name.ends_with(b"Error") || name.ends_with(b"Exception"))
}
