use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::Site;
use crate::syntax::nodes::subtree;
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "deprecation",
    summary: "Deprecation notices",
    examples: &[("def fee; warn \"deprecated\"; price; end", "def fee; ; price; end")],
    applies,
};

const NOTICES: &[&str] = &[
    "deprecate",
    "deprecated",
    "deprecate_constant",
    "deprecate_methods",
    "deprecation_warning",
    "warn_deprecated",
    "warn_deprecation",
];

fn applies(candidate: &Candidate) -> bool {
    candidate.only_affects_calls(|call| is_notice(candidate.site, call))
}

fn is_notice(site: Site, call: &Call) -> bool {
    let mentions_deprecation = |node| site.text(node).windows(8).any(|word| word.eq_ignore_ascii_case(b"deprecat"));
    match call.name {
        "warn" => call.receiver.into_iter().chain(call.arguments).any(mentions_deprecation) || has_heredoc_notice(call),
        name => NOTICES.contains(&name) && !call.arguments.is_empty(),
    }
}

/// A heredoc's text lies outside the range of its argument.
fn has_heredoc_notice(call: &Call) -> bool {
    call.arguments.iter().flat_map(subtree).any(|node| {
        matches!(node, Node::Str(text) if text.value.to_string_lossy().to_ascii_lowercase().contains("deprecat"))
    })
}
