use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::mutate::walk::{EditKind, Site};
use crate::syntax::core_methods::Behaviour;
use crate::syntax::nodes::{last_expression, subtree};
use crate::syntax::views::{Block, Call, Method};

pub const FILTER: Filter = Filter {
    name: "no_effect",
    summary: "Removing an `else` or a last arm that gives `nil` anyway, the `else false` of a predicate or of a block for `select` and its kin, a `rescue` that only raises again, or a `nil` or `false` first value in `initialize`; the condition of a `next` or `return` that nothing follows",
    examples: &[("if a then b else nil end", "if a then b  end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let gives_nil = |body: &Option<Box<Node>>| matches!(body.as_deref(), None | Some(Node::Nil(_)));
    let is_last = |arms: &[Node]| arms.last().is_some_and(|last| site.is(last));
    match (candidate.change.kind, site.node, site.parent_node()) {
        (EditKind::RemoveElse, Node::Nil(_), _) => true,
        (EditKind::RemoveElse, Node::False(_), _) => {
            site.method().is_some_and(|method| method.name.ends_with('?')) || ends_testing_block(site)
        }
        (EditKind::ForceCondition(_), condition, _) => !matches!(condition, Node::Nil(_)) && decides_idle_jump(site),
        (EditKind::RemoveStatement | EditKind::ReplaceBody, Node::Ivasgn(_), _) => only_declares(site, site.node),
        (EditKind::RemoveArm, Node::When(arm), Some(Node::Case(case))) => {
            gives_nil(&arm.body) && gives_nil(&case.else_body) && is_last(&case.when_bodies)
        }
        (EditKind::RemoveArm, Node::RescueBody(arm), Some(Node::Rescue(rescue))) => {
            let is_caught_error =
                |argument: &Node| arm.exc_var.as_deref().is_some_and(|it| site.text(it) == site.text(argument));
            let raises_again = |call: Call| call.name == "raise" && call.arguments.iter().all(is_caught_error);
            is_last(&rescue.rescue_bodies) && arm.body.as_deref().and_then(Call::of).is_some_and(raises_again)
        }
        _ => false,
    }
}

fn ends_testing_block(branch: Site) -> bool {
    let Some(choice) = branch.outwards().skip(1).find(|choice| !choice.is_elsif()) else { return false };
    let Some(block) = choice.scope().and_then(|scope| Block::of(scope.node)) else { return false };
    block.body.is_some_and(|body| choice.is(last_expression(body)))
        && Call::of(block.call).is_some_and(|call| Behaviour::TestsBlockValue.describes(call.name))
}

/// `next if done?` at the end of a block gives `nil` either way, as does `return if done?` at the end of a method.
fn decides_idle_jump(condition: Site) -> bool {
    let (Some(guard), Some(statement)) = (condition.condition_of(), condition.parent()) else { return false };
    let Some(scope) = statement.scope() else { return false };
    let body = match guard.branches().collect::<Vec<_>>()[..] {
        [Node::Next(jump)] if jump.args.is_empty() => Block::of(scope.node).and_then(|block| block.body),
        [Node::Return(jump)] if jump.args.is_empty() => Method::of(scope.node).and_then(|method| method.body),
        _ => None,
    };
    guard.only_asks() && body.is_some_and(|body| statement.is(last_expression(body)))
}

/// `@a = nil`, or a chain such as `@a = @b = false`.
fn only_declares(site: Site, node: &Node) -> bool {
    match node {
        Node::Ivasgn(write) => {
            write.value.as_deref().is_some_and(|value| only_declares(site, value)) && is_first_write(site, &write.name)
        }
        _ => matches!(node, Node::Nil(_) | Node::False(_)),
    }
}

/// An instance variable is `nil` before it is set, which conditions cannot tell apart but `defined?` can.
fn is_first_write(site: Site, variable: &str) -> bool {
    let Some(body) = site.method().filter(|method| method.name == "initialize").and_then(|method| method.body) else {
        return false;
    };
    let writes = |node: &Node| matches!(node, Node::Ivasgn(write) if write.name == variable);
    !subtree(body).any(|node| node.expression().begin < site.range().start && writes(node))
        && !site.file.instance_variables().is_asked_about(variable)
}
