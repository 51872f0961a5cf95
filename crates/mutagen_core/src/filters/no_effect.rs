use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::Site;
use crate::walk::syntax::{Call, subtree};

pub const FILTER: Filter = Filter {
    name: "no_effect",
    summary: "Removing an `else` or a last arm that gives `nil` anyway, a `rescue` that only raises again, or a `nil` or `false` first value in `initialize`",
    examples: &[("if a then b else nil end", "if a then b  end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let gives_nil = |body: &Option<Box<Node>>| matches!(body.as_deref(), None | Some(Node::Nil(_)));
    let is_last = |arms: &[Node]| arms.last().is_some_and(|last| site.is(last));
    match (candidate.operator, site.node, site.parent_node()) {
        ("conditional", Node::Nil(_), _) => site.else_keyword().is_some(),
        ("statement", Node::Ivasgn(write), _) => {
            matches!(write.value.as_deref(), Some(Node::Nil(_) | Node::False(_))) && is_first_write(site, &write.name)
        }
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

/// An instance variable is `nil` before it is set, which conditions cannot tell apart but `defined?` can.
fn is_first_write(site: &Site, variable: &str) -> bool {
    let Some(body) = site.method().filter(|method| method.name == "initialize").and_then(|method| method.body) else {
        return false;
    };
    let may_write = |node: &Node| match node {
        Node::Ivasgn(write) => write.name == variable,
        _ => matches!(node, Node::Super(_) | Node::ZSuper(_)),
    };
    let asks_if_set = |node: &Node| {
        matches!(node, Node::Defined(_))
            && site.text(node).windows(variable.len()).any(|name| name == variable.as_bytes())
    };
    !subtree(body).any(|node| node.expression().begin < site.range().start && may_write(node))
        && !site.outwards().last().is_some_and(|root| subtree(root.node).any(asks_if_set))
}
