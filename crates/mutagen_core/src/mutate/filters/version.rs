use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};

pub const FILTER: Filter = Filter {
    name: "version",
    summary: "The string in a `VERSION` constant, which a test could only repeat",
    examples: &[("VERSION = \"1.2.0\"", "VERSION = \"\"")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let is_freeze = |node: &Node| matches!(node, Node::Send(call) if call.method_name == "freeze");
    let owner = candidate.site.outwards().skip(1).map(|site| site.node).find(|node| !is_freeze(node));
    matches!((candidate.site.node, owner), (Node::Str(_), Some(Node::Casgn(constant))) if constant.name == "VERSION")
}
