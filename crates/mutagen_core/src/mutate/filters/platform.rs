use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::syntax::nodes::statements;
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "platform",
    summary: "Checks of Ruby's version, engine or platform, or of a library's presence or methods, which do not vary within a test run",
    examples: &[("fix if RUBY_VERSION < \"3.2\"", "fix if false")],
    applies,
};

const CONSTANTS: &[&str] = &["RUBY_VERSION", "RUBY_ENGINE", "RUBY_ENGINE_VERSION", "RUBY_PLATFORM", "JRUBY_VERSION"];

fn applies(candidate: &Candidate) -> bool {
    candidate.is_in_condition() && candidate.site.outwards().any(|site| is_check(site.node))
}

fn is_check(node: &Node) -> bool {
    match node {
        Node::Const(constant) => CONSTANTS.contains(&constant.name.as_str()),
        Node::Defined(defined) => matches!(statements(&defined.value), [constant] if is_fixed_name(constant)),
        Node::And(both) => is_check(&both.lhs) && is_check(&both.rhs),
        Node::Or(either) => is_check(&either.lhs) && is_check(&either.rhs),
        Node::Begin(_) => matches!(statements(node), [inner] if is_check(inner)),
        _ => Call::of(node).is_some_and(|call| {
            let takes_check =
                matches!(call.name, "new" | "match?" | "=~") && call.arguments.first().is_some_and(is_check);
            call.name == "win_platform?" || detects_feature(&call) || takes_check || call.receiver.is_some_and(is_check)
        }),
    }
}

/// `item.class::Printer` names another constant for each item.
fn is_fixed_name(node: &Node) -> bool {
    let Node::Const(constant) = node else { return matches!(node, Node::Cbase(_)) };
    constant.scope.as_deref().is_none_or(is_fixed_name)
}

/// Such as `Process.respond_to?(:fork)`. Asked of anything but a constant, the answer varies with the input.
fn detects_feature(call: &Call) -> bool {
    matches!(call.name, "respond_to?" | "method_defined?" | "const_defined?")
        && matches!(call.arguments, [Node::Sym(_)])
        && call.receiver.is_some_and(is_fixed_name)
}
