use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::syntax::Call;

pub const FILTER: Filter = Filter {
    name: "no_effect",
    summary: "Removing an `else` or a last arm that gives `nil` anyway, or a `rescue` that only raises again",
    examples: &[("if a then b else nil end", "if a then b  end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let gives_nil = |body: &Option<Box<Node>>| matches!(body.as_deref(), None | Some(Node::Nil(_)));
    let is_last = |arms: &[Node]| arms.last().is_some_and(|last| site.is(last));
    match (candidate.operator, site.node, site.parent_node()) {
        ("conditional", Node::Nil(_), _) => site.else_keyword().is_some(),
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
