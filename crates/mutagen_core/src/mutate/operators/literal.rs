use lib_ruby_parser::Node;

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Site};

pub const OPERATOR: Operator = Operator {
    name: "literal",
    summary: "`0` → `1`, any other number → `0`, `\"\"` → `\"mutagen\"`, any other string → `\"\"`, `[]` → `[nil]`",
    availability: Availability::Default,
    examples: &[("retries = 3", "retries = 0"), ("\"Hi #{name}\"", "\"\"")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    let replacement = match site.node {
        Node::Int(_) | Node::Float(_) | Node::Rational(_) | Node::Complex(_) => {
            if is_zero(site.text(site.node)) {
                "1"
            } else {
                "0"
            }
        }
        Node::Str(_) | Node::Dstr(_) | Node::Heredoc(_) if !site.is_fragment() => {
            if is_empty_string(site.node) {
                "\"mutagen\""
            } else {
                "\"\""
            }
        }
        Node::Array(array) if array.elements.is_empty() => "[nil]",
        // In `Point[]` the brackets belong to the constant.
        Node::ArrayPattern(pattern) if pattern.elements.is_empty() => {
            if matches!(site.parent_node(), Some(Node::ConstPattern(_))) {
                return Vec::new();
            }
            "[nil]"
        }
        _ => return Vec::new(),
    };
    vec![site.replace(replacement).of_kind(EditKind::ReplaceLiteral)]
}

fn is_zero(number: &[u8]) -> bool {
    let number = number.to_ascii_lowercase();
    let is_hexadecimal = number.contains(&b'x');
    let mut mantissa = number.iter().take_while(|&&byte| is_hexadecimal || byte != b'e');
    !mantissa.any(|byte| matches!(byte, b'1'..=b'9') || is_hexadecimal && matches!(byte, b'a'..=b'f'))
}

fn is_empty_string(node: &Node) -> bool {
    match node {
        Node::Str(string) => string.value.is_empty(),
        Node::Dstr(string) => string.parts.iter().all(is_empty_string),
        Node::Heredoc(string) => string.parts.iter().all(is_empty_string),
        _ => false,
    }
}
