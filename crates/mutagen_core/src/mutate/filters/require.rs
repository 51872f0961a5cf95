use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::syntax::core_methods::Behaviour;

pub const FILTER: Filter = Filter {
    name: "require",
    summary: "What `require`, `load` and `autoload` load",
    examples: &[("require \"json\"", "require \"\"")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    candidate.is_in_call(|call| match call.receiver {
        // In a method, `load` is more often the class's own.
        None => Behaviour::LoadsCode.describes(call.name) || call.name == "load" && site.method().is_none(),
        Some(Node::Const(receiver)) => {
            receiver.name == "Kernel" && (Behaviour::LoadsCode.describes(call.name) || call.name == "load")
        }
        Some(Node::Gvar(receiver)) => matches!(receiver.name.as_str(), "$LOAD_PATH" | "$:"),
        Some(_) => false,
    })
}
