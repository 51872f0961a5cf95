//! Exchanging a binary operator without regrouping the expression.

use lib_ruby_parser::Node;

use super::change::{Change, Piece};
use super::site::Site;
use crate::syntax::views::{Binary, Call};

/// Loosest first. Only levels between which an operator can be exchanged need to be told apart.
const LEVELS: &[&[&str]] =
    &[&["and", "or"], &["||"], &["&&"], &["==", "!="], &["<", "<=", ">", ">="], &["|", "^"], &["&"], &["<<", ">>"]];

/// Each such edit holds all that it puts in parentheses, so a chain's edits grow with the square of its length.
const LONGEST_REGROUPED_BYTES: usize = 2048;

fn level(operator: &str) -> Option<usize> {
    LEVELS.iter().position(|operators| operators.contains(&operator))
}

impl Site<'_> {
    /// Exchanges the operator of `a + b`, or of `a.+(b)`, for each counterpart that `table` lists.
    pub fn replace_operator(self, table: &[(&str, &'static str)]) -> Vec<Change> {
        let Some(binary) = self.binary() else {
            let selector = Call::of(self.node).filter(|call| call.arguments.len() == 1).and_then(|call| call.selector);
            return selector.map_or_else(Vec::new, |selector| self.replace_token(selector, table));
        };
        let counterparts = table.iter().filter(|(original, _)| *original == binary.operator);
        let changes = counterparts.map(|(_, counterpart)| self.keeping_shape(&binary, counterpart));
        changes.filter(|change| change.range.len() <= LONGEST_REGROUPED_BYTES).collect()
    }

    fn keeping_shape(self, binary: &Binary, operator: &'static str) -> Change {
        let bare = self.replace_part(binary.token.to_range(), operator);
        let Some(own) = level(operator).filter(|&own| Some(own) != level(binary.operator)) else { return bare };
        let binary_of = |node| Binary::of(node, &self.source.bytes);
        let level_of = |node: &Node| level(Binary::of(node, &self.source.bytes)?.operator);

        // Operators group to the left, so a right operand also needs parentheses at its own level.
        let wrap_left = level_of(binary.left).is_some_and(|left| left < own);
        let wrap_right = level_of(binary.right).is_some_and(|right| right <= own);
        let wrap_whole = self.parent_node().and_then(binary_of).is_some_and(|outer| {
            level(outer.operator).is_some_and(|level| own < level || own == level && self.is(outer.right))
        });

        let (whole, token) = (self.range(), binary.token);
        let (left_end, right_start) = (binary.left.expression().end, binary.right.expression().begin);
        let parenthesis = |wanted, text| Piece::Text(if wanted { text } else { "" });
        let mut change = bare;
        if wrap_whole || wrap_left {
            change.range.start = whole.start;
            let opening = [parenthesis(wrap_whole, "("), parenthesis(wrap_left, "(")];
            let left = [Piece::Copy(whole.start..left_end), parenthesis(wrap_left, ")")];
            change.pieces.splice(..0, opening.into_iter().chain(left).chain([Piece::Copy(left_end..token.begin)]));
        }
        if wrap_whole || wrap_right {
            change.range.end = whole.end;
            change.pieces.extend([Piece::Copy(token.end..right_start), parenthesis(wrap_right, "(")]);
            change.pieces.push(Piece::Copy(right_start..whole.end));
            change.pieces.extend([parenthesis(wrap_right, ")"), parenthesis(wrap_whole, ")")]);
        }
        change
    }
}
