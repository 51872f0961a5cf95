use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::syntax::core_methods::Behaviour;

pub const FILTER: Filter = Filter {
    name: "hook",
    summary: "What Ruby's own hooks contain by convention: the `super` of `inherited` and its kin, and the default argument of `respond_to_missing?`",
    examples: &[("def self.inherited(kind); super; add(kind); end", "def self.inherited(kind); ; add(kind); end")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let Some(method) = site.method() else { return false };
    match site.node {
        Node::Super(_) | Node::ZSuper(_) => Behaviour::IdleHook.describes(method.name),
        _ => method.name == "respond_to_missing?" && matches!(site.parent_node(), Some(Node::Optarg(_))),
    }
}
