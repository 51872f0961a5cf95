use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::mutate::walk::Site;
use crate::mutate::walk::syntax::{Block, Call, Method, last_expression, subtree};

pub const FILTER: Filter = Filter {
    name: "no_effect",
    summary: "Removing an `else` or a last arm that gives `nil` anyway, the `else false` of a predicate or of a block for `select` and its kin, a `rescue` that only raises again, or a `nil` or `false` first value in `initialize`; the condition of a `next` or `return` that nothing follows",
    examples: &[("if a then b else nil end", "if a then b  end")],
    applies,
};

/// Each only asks whether its block's value is truthy.
const TESTERS: &[&str] = &[
    "all?",
    "any?",
    "count",
    "delete_if",
    "detect",
    "filter",
    "find",
    "find_all",
    "keep_if",
    "none?",
    "one?",
    "partition",
    "reject",
    "reject!",
    "select",
    "select!",
];

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let gives_nil = |body: &Option<Box<Node>>| matches!(body.as_deref(), None | Some(Node::Nil(_)));
    let is_last = |arms: &[Node]| arms.last().is_some_and(|last| site.is(last));
    match (candidate.operator, site.node, site.parent_node()) {
        ("conditional", Node::Nil(_), _) => site.else_keyword().is_some(),
        ("conditional", Node::False(_), _) if site.else_keyword().is_some() => {
            site.method().is_some_and(|method| method.name.ends_with('?')) || ends_testing_block(site)
        }
        ("conditional", ..) => decides_idle_jump(site),
        ("statement" | "body", Node::Ivasgn(_), _) => only_declares(site, site.node),
        ("branch", Node::When(arm), Some(Node::Case(case))) => {
            gives_nil(&arm.body) && gives_nil(&case.else_body) && is_last(&case.when_bodies)
        }
        ("branch", Node::RescueBody(arm), Some(Node::Rescue(rescue))) => {
            let is_caught_error =
                |argument: &Node| arm.exc_var.as_deref().is_some_and(|it| site.text(it) == site.text(argument));
            let raises_again = |call: Call| call.name == "raise" && call.arguments.iter().all(is_caught_error);
            is_last(&rescue.rescue_bodies) && arm.body.as_deref().and_then(Call::of).is_some_and(raises_again)
        }
        _ => false,
    }
}

fn ends_testing_block(branch: &Site) -> bool {
    let Some(choice) = branch.outwards().skip(1).find(|choice| !choice.is_elsif(choice.node)) else { return false };
    let Some(block) = choice.scope().and_then(|scope| Block::of(scope.node)) else { return false };
    block.body.is_some_and(|body| choice.is(last_expression(body)))
        && Call::of(block.call).is_some_and(|call| TESTERS.contains(&call.name))
}

/// `next if done?` at the end of a block gives `nil` either way, as does `return if done?` at the end of a method.
fn decides_idle_jump(condition: &Site) -> bool {
    let (Some(guard), Some(statement)) = (condition.condition_of(), condition.parent) else { return false };
    let Some(scope) = statement.scope() else { return false };
    let body = match guard.branches().collect::<Vec<_>>()[..] {
        [Node::Next(jump)] if jump.args.is_empty() => Block::of(scope.node).and_then(|block| block.body),
        [Node::Return(jump)] if jump.args.is_empty() => Method::of(scope.node).and_then(|method| method.body),
        _ => None,
    };
    guard.only_asks() && body.is_some_and(|body| statement.is(last_expression(body)))
}

/// `@a = nil`, or a chain such as `@a = @b = false`.
fn only_declares(site: &Site, node: &Node) -> bool {
    match node {
        Node::Ivasgn(write) => {
            write.value.as_deref().is_some_and(|value| only_declares(site, value)) && is_first_write(site, &write.name)
        }
        _ => matches!(node, Node::Nil(_) | Node::False(_)),
    }
}

/// An instance variable is `nil` before it is set, which conditions cannot tell apart but `defined?` can.
fn is_first_write(site: &Site, variable: &str) -> bool {
    let Some(body) = site.method().filter(|method| method.name == "initialize").and_then(|method| method.body) else {
        return false;
    };
    let writes = |node: &Node| matches!(node, Node::Ivasgn(write) if write.name == variable);
    let asks_if_set = |node: &Node| {
        matches!(node, Node::Defined(_))
            && site.text(node).windows(variable.len()).any(|name| name == variable.as_bytes())
    };
    !subtree(body).any(|node| node.expression().begin < site.range().start && writes(node))
        && !site.outwards().last().is_some_and(|root| subtree(root.node).any(asks_if_set))
}
