//! What an operator asks for, and the common ways to ask.

use std::ops::Range;

use lib_ruby_parser::{Loc, Node};

use super::site::Site;
use crate::syntax::nodes::{covers, range};
use crate::syntax::views::Call;

/// Copies are told from new text so that shared code knows which heredocs and variables an edit loses.
#[derive(Clone, Debug)]
pub enum Piece {
    Text(&'static str),
    /// New text that is worked out from the old.
    Made(String),
    Copy(Range<usize>),
}

pub enum Swap {
    /// The smallest expression around the edit, with the edit made.
    Derived,
    /// These pieces in place of the node with that range.
    Given(Range<usize>, Vec<Piece>),
    Impossible,
}

/// What a change does to the program, as far as any filter needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EditKind {
    /// The condition of an `if` or its kin always has this outcome.
    ForceCondition(bool),
    /// A comparison gives another answer only where both sides are equal.
    MoveBoundary,
    /// From the `only:` or `except:` of a controller's filter.
    RemoveAction,
    /// Of a `when`, `in` or `rescue`.
    RemoveArm,
    RemoveElse,
    /// From a controller's list of several.
    RemoveFilter,
    /// Of a template's tag.
    RemoveOutput,
    /// In a method or a block.
    RemoveStatement,
    RemoveUnaryOperator,
    /// As `||=` becomes `=`.
    ReplaceAssignmentOperator,
    ReplaceBody,
    /// Another number, string or array.
    ReplaceLiteral,
    Other,
}

pub struct Change {
    pub kind: EditKind,
    pub range: Range<usize>,
    pub pieces: Vec<Piece>,
    pub description: String,
    pub swap: Swap,
}

impl Change {
    pub fn new(range: Range<usize>, pieces: Vec<Piece>, description: String) -> Self {
        Self { kind: EditKind::Other, range, pieces, description, swap: Swap::Derived }
    }

    pub fn of_kind(self, kind: EditKind) -> Self {
        Self { kind, ..self }
    }

    pub fn described(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }

    /// States that the change behaves as `text` does in place of `node`.
    pub fn acting_as(self, node: &Node, text: &'static str) -> Self {
        self.acting_as_pieces(node, vec![Piece::Text(text)])
    }

    pub fn acting_as_pieces(self, node: &Node, pieces: Vec<Piece>) -> Self {
        Self { swap: Swap::Given(range(node), pieces), ..self }
    }

    pub fn unswappable(self) -> Self {
        Self { swap: Swap::Impossible, ..self }
    }

    /// Whether the code in `range` is still there afterwards, moved or not.
    pub fn keeps(&self, range: &Range<usize>) -> bool {
        let copies = |piece: &Piece| matches!(piece, Piece::Copy(copied) if covers(copied, range));
        range.end <= self.range.start || self.range.end <= range.start || self.pieces.iter().any(copies)
    }
}

impl<'a> Site<'a> {
    pub fn replace(self, text: &'static str) -> Change {
        self.replace_part(self.range(), text)
    }

    pub fn replace_part(self, range: Range<usize>, text: &'static str) -> Change {
        let description = format!("replaced `{}` with `{text}`", self.excerpt(range.clone()));
        Change::new(range, vec![Piece::Text(text)], description)
    }

    pub fn remove_part(self, range: Range<usize>) -> Change {
        Change::new(range.clone(), Vec::new(), format!("removed `{}`", self.excerpt(range)))
    }

    /// Replaces `token` with each counterpart that `table` lists for it.
    pub fn replace_token(self, token: Loc, table: &[(&str, &'static str)]) -> Vec<Change> {
        let counterparts = table.iter().filter(|(original, _)| original.as_bytes() == self.bytes(&token));
        counterparts.map(|(_, counterpart)| self.replace_part(token.to_range(), counterpart)).collect()
    }

    /// The last statement of a body leaves `nil`, since otherwise the one before it would become the value.
    pub fn remove_statement(self) -> Change {
        let removal = self.remove_part(self.range()).acting_as(self.node, "nil");
        if self.has_next_statement() { removal } else { Change { pieces: vec![Piece::Text("nil")], ..removal } }
    }

    /// Takes this call, with its block, out of a chain.
    pub fn remove_link(self, call: &Call) -> Option<Change> {
        let end = self.with_block().range().end;
        let link = self.remove_part(call.dot?.begin..end);
        Some(Change { range: call.receiver?.expression().end..end, ..link })
    }

    /// Takes this element, pair or argument out of its list, with one separator.
    pub fn remove_item(self) -> Option<Change> {
        let (items, closer) = self.list()?;
        let index = items.iter().position(|item| self.is(item))?;
        let previous = index.checked_sub(1).map(|index| items[index]);
        let own = self.range();
        let range = match (previous, items.get(index + 1), closer) {
            // Without parentheses, a leading `{` would open a block, and a final `key:` would take the next line.
            (None, Some(next), None) if self.text(next).starts_with(b"{") => return None,
            // A bare `&`, `*` or `**` in front would be an operator.
            (None, Some(next), None) if matches!(self.text(next), b"&" | b"*" | b"**") => return None,
            (Some(previous), None, None) if self.text(previous).ends_with(b":") => return None,
            (_, Some(next), _) => own.start..next.expression().begin,
            (Some(previous), None, _) => previous.expression().end..own.end,
            (None, None, closer) => own.start..closer?.begin,
        };
        Some(Change { range, ..self.remove_part(own) })
    }

    fn list(self) -> Option<(Vec<&'a Node>, Option<Loc>)> {
        let parent = self.parent()?;
        let call = match parent.node {
            Node::Array(array) => return Some((array.elements.iter().collect(), Some(array.end_l?))),
            Node::Hash(hash) => return Some((hash.pairs.iter().collect(), Some(hash.end_l?))),
            Node::Kwargs(_) => Call::of(parent.parent_node()?)?,
            other => Call::of(other)?,
        };
        Some((call.items(), call.closing_parenthesis))
    }
}
