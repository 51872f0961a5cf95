use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};

pub const OPERATOR: Operator = Operator {
    name: "assignment",
    summary: "`+=` and its kin follow their operator; `&&=` becomes `||=`, and `||=` becomes `=`",
    availability: Availability::Default,
    examples: &[("sum += price", "sum -= price"), ("name ||= default", "name = default")],
    changes,
};

const COUNTERPARTS: &[(&str, &str)] = &[
    ("+=", "-="),
    ("-=", "+="),
    ("*=", "/="),
    ("/=", "*="),
    ("%=", "*="),
    ("&=", "|="),
    ("|=", "&="),
    ("^=", "|="),
    ("<<=", ">>="),
    (">>=", "<<="),
    ("&&=", "||="),
    ("||=", "="),
];

fn changes(site: Site) -> Vec<Change> {
    let operator = match site.node {
        Node::OpAsgn(assignment) => assignment.operator_l,
        Node::AndAsgn(assignment) => assignment.operator_l,
        // A plain assignment to a constant is a syntax error in a method.
        Node::OrAsgn(assignment) if !matches!(*assignment.recv, Node::Casgn(_)) => assignment.operator_l,
        _ => return Vec::new(),
    };
    let changes = site.replace_token(operator, COUNTERPARTS).into_iter();
    changes.map(|change| change.of_kind(EditKind::ReplaceAssignmentOperator)).collect()
}
