//! Lets a probe see the inputs of a comparison, a sum or a condition, and says which of them a mutant would change.

use lib_ruby_parser::Node;

use super::code::{Code, Layer, Wrap};
use super::infection::{EFFECTIVE, EQUAL, FALSY, GREATER, Infection, Inputs, LESS, OPAQUE, TRUTHY, Watched};
use super::placer::Placer;
use super::places::Place;
use crate::syntax::nodes::range;
use crate::syntax::stances::Stance;
use crate::syntax::tree::Tree;

/// Each with the inputs that make it true.
const COMPARISONS: [(&str, Inputs); 6] =
    [("<", LESS), ("<=", LESS | EQUAL), (">", GREATER), (">=", GREATER | EQUAL), ("==", EQUAL), ("!=", LESS | GREATER)];
/// Each with its opposite, and the right side on which the two agree.
const ARITHMETIC: [(&str, &str, u8); 4] = [("+", "-", 0), ("-", "+", 0), ("*", "/", 1), ("/", "*", 1)];

pub fn infection(placer: &Placer, place: &Place, copy: &[u8]) -> Option<Infection> {
    let condition = |differs_on| Some(Infection { watched: Watched::Condition, differs_on });
    match (place.stance, copy) {
        (Stance::Test, b"true") => condition(FALSY),
        (Stance::Test, b"false" | b"nil") => condition(TRUTHY),
        _ if can_watch_operands(placer, place) => Operation::at(placer.tree, place)?.infection(placer.tree, copy),
        _ => None,
    }
}

pub fn wraps(tree: &Tree, place: &Place, probe: u32, watched: Watched) -> Vec<Wrap> {
    if watched != Watched::Condition {
        return Operation::at(tree, place).map_or_else(Vec::new, |operation| operation.wraps(probe));
    }
    let outcome = |code: Code, truth| code.if_armed(probe, "decided", truth).text(format!("; {truth}"));
    let close = outcome(outcome(Code::new(") then "), "true").text(" else "), "false").text(" end");
    vec![Wrap { range: place.bytes.clone(), layer: Layer::Watch, open: Code::new("if ("), close }]
}

fn can_watch_operands(placer: &Placer, place: &Place) -> bool {
    let node = place.nodes.start;
    placer.locals.has_room(node) && placer.tree.children(node).all(|operand| placer.places.at(operand).is_some())
}

struct Operation<'a> {
    left: &'a Node,
    operator: &'a str,
    right: &'a Node,
}

impl<'a> Operation<'a> {
    fn at(tree: &Tree<'a>, place: &Place) -> Option<Self> {
        let Node::Send(send) = tree.node(place.nodes.start) else { return None };
        let (Some(left), [right], None) = (send.recv.as_deref(), &send.args[..], send.dot_l) else { return None };
        let is_whole = send.expression_l.to_range() == place.bytes;
        (is_whole && may_be_a_number(left) && may_be_a_number(right)).then_some(Self {
            left,
            operator: &send.method_name,
            right,
        })
    }

    fn infection(&self, tree: &Tree, copy: &[u8]) -> Option<Infection> {
        let copy = bare(copy);
        let new_operator =
            copy.strip_prefix(&bare(tree.text(self.left))[..])?.strip_suffix(&bare(tree.text(self.right))[..])?;
        let new_operator = str::from_utf8(new_operator).ok()?;
        if ARITHMETIC.iter().any(|&(operator, opposite, _)| (operator, opposite) == (self.operator, new_operator)) {
            return Some(Infection { watched: Watched::Arithmetic, differs_on: EFFECTIVE | OPAQUE });
        }
        let true_on =
            |wanted: &str| COMPARISONS.iter().find(|(operator, _)| *operator == wanted).map(|&(_, inputs)| inputs);
        let differs_on = true_on(self.operator)? ^ true_on(new_operator)?;
        Some(Infection { watched: Watched::Comparison, differs_on: differs_on | OPAQUE })
    }

    /// `(LEFT = a) < (RIGHT = b; WATCH; RIGHT)`, so each operand is evaluated once, and in its turn.
    fn wraps(&self, probe: u32) -> Vec<Wrap> {
        let (left, right) = (format!("_mutagen_left_{probe}"), format!("_mutagen_right_{probe}"));
        let (method, arguments) = match ARITHMETIC.iter().find(|(operator, ..)| *operator == self.operator) {
            Some((.., neutral)) => ("computed", format!("{left}, {right}, {neutral}")),
            None => ("compared", format!("{left}, {right}")),
        };
        let keep = |operand, name: &str, close| Wrap {
            range: range(operand),
            layer: Layer::Context,
            open: Code::new(format!("({name} = ")),
            close,
        };
        let watch = Code::new("; ").if_armed(probe, method, &arguments).text(format!("; {right})"));
        vec![keep(self.left, &left, Code::new(")")), keep(self.right, &right, watch)]
    }
}

fn may_be_a_number(operand: &Node) -> bool {
    use Node::{Array, Dstr, Dsym, Hash, Heredoc, Regexp, Str, Sym};
    !matches!(operand, Str(_) | Dstr(_) | Heredoc(_) | Sym(_) | Dsym(_) | Regexp(_) | Array(_) | Hash(_))
}

/// Without the spaces and parentheses that an edit or flattening may change.
fn bare(code: &[u8]) -> Vec<u8> {
    code.iter().copied().filter(|byte| !byte.is_ascii_whitespace() && !b"()".contains(byte)).collect()
}
