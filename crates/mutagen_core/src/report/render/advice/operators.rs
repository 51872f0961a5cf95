//! Advice for an operator that was replaced or removed: the operands on which the two differ.

use lib_ruby_parser::Node;

use super::edit::Edit;
use super::wording::{or_equivalent, or_redundant};
use crate::mutate::walk::Site;

pub fn for_comparison(edit: &Edit) -> Option<String> {
    let (site, binary) = (edit.site, edit.site.binary()?);
    let (left, right, alone) = (site.quote(binary.left), site.quote(binary.right), deciding(site));
    let moves_boundary = ["<", ">"].iter().any(|sign| edit.mutant.description.matches(sign).count() == 2);
    if moves_boundary {
        let advice = format!("Add a test where {left} equals {right}{alone}, and assert on the exact result");
        return Some(or_equivalent(&advice));
    }
    let inputs = if binary.operator.contains(['<', '>']) { "below and above" } else { "equal and unequal to" };
    let advice = format!("Add tests with {left} {inputs} {right}{alone}, and assert on the exact result of each");
    Some(or_redundant(&advice, "the comparison"))
}

/// A part of a longer condition shows only where the other parts leave the outcome to it.
pub fn deciding(site: Site) -> &'static str {
    let around = site.outwards().skip(1).find(|site| !matches!(site.node, Node::Begin(_)));
    let is_part = around.is_some_and(|it| matches!(it.node, Node::And(_) | Node::Or(_)));
    if is_part { " while the rest of the condition lets that decide" } else { "" }
}

pub fn for_logic(edit: &Edit) -> Option<String> {
    let (site, binary) = (edit.site, edit.site.binary()?);
    let (left, right, alone) = (site.quote(binary.left), site.quote(binary.right), deciding(site));
    let advice = format!("Add a test where just one of {left} and {right} is truthy{alone}");
    Some(or_redundant(&format!("{advice}, and assert on a result that depends on it"), "one of them"))
}

pub fn for_operand(edit: &Edit) -> Option<String> {
    let (site, binary) = (edit.site, edit.site.binary()?);
    let (left, right) = (site.quote(binary.left), site.quote(binary.right));
    let (holds, fails) = if matches!(site.node, Node::And(_)) { (&left, &right) } else { (&right, &left) };
    let advice = format!("Add a test where {holds} is true and {fails} is not{}", deciding(site));
    Some(or_redundant(&format!("{advice}, and assert on the outcome"), &right))
}

pub fn for_arithmetic(edit: &Edit) -> Option<String> {
    let site = edit.site;
    let (left, operator, right) = match site.node {
        Node::OrAsgn(it) => {
            let advice = format!("Add a test where {} is already set", site.quote(&it.recv));
            return Some(or_redundant(&format!("{advice}, and assert that it keeps that very object"), "the `||`"));
        }
        Node::AndAsgn(it) => {
            let advice = format!("Add tests where {} is set and unset", site.quote(&it.recv));
            return Some(or_redundant(&format!("{advice}, and assert on its value afterwards"), "the assignment"));
        }
        Node::OpAsgn(it) => (&*it.recv, &*it.operator, &*it.value),
        _ => site.binary().map(|it| (it.left, it.operator, it.right))?,
    };
    let [is_left_fixed, is_fixed] = [left, right].map(|side| matches!(side, Node::Int(_) | Node::Float(_)));
    let (left, right) = (site.quote(left), site.quote(right));
    let input = match operator {
        "+" | "-" if is_fixed => String::new(),
        "<<" | ">>" | "*" | "/" if is_left_fixed && is_fixed => String::new(),
        "<<" | ">>" | "*" | "/" if is_left_fixed => format!(", in a test where {right} is not 0 or 1"),
        "+" | "-" => format!(", in a test where {right} is not 0 or empty"),
        "*" | "/" if !is_fixed => format!(", in a test where {left} is not 0 and {right} is not 1"),
        "&" | "|" | "^" => format!(", in a test where {left} and {right} overlap only in part"),
        _ => format!(", in a test where {left} is not 0"),
    };
    let advice = format!("Assert on an exact result that depends on this value{input}");
    Some(or_redundant(&advice, &format!("the `{operator}` with its right side")))
}

pub fn for_sign(edit: &Edit) -> Option<String> {
    let site = edit.site;
    let receiver = || Some(site.quote(site.call()?.receiver?));
    let (advice, redundant) = match edit.mutant.operator.as_str() {
        "negation" if edit.says("`-`") => {
            (format!("Add a test where {} is not 0, and assert on the result's sign", receiver()?), "the `-`")
        }
        "negation" => {
            let inputs = format!("Add tests where {} is true and false{}", receiver()?, deciding(site));
            (format!("{inputs}, and assert on the exact result of each"), "the check")
        }
        "safe_navigation" => (format!("Add a test where {} is nil, and assert on the result", receiver()?), "the `&`"),
        "range" => {
            let end = site.children().last()?.quoted();
            return Some(format!("Add a test whose result depends on the range's end, {end}, and assert on it."));
        }
        _ => (format!("Add a test with a string {}, and assert on the result", for_pattern(edit)), "that part"),
    };
    Some(or_redundant(&advice, redundant))
}

fn for_pattern(edit: &Edit) -> &'static str {
    match edit.mutant.description.as_str() {
        "removed the `i` flag" => "in another case",
        "removed `\\A`" | "removed `^`" => "that has other text before the match",
        "removed `\\z`" | "removed `\\Z`" | "removed `$`" => "that has other text after the match",
        "removed `\\b`" => "that has the match inside a longer word",
        "removed `?`" | "replaced `+` with `*`" | "replaced `*` with `+`" => "that lacks the part before this sign",
        _ => "that only one of the two patterns matches",
    }
}
