//! Keeps an edit of a template within one tag. Moving or joining tags would also change the spaces that they trim.

use std::ops::Range;

use lib_ruby_parser::Node;

use super::change::{Change, EditKind, Piece, Swap};
use super::site::Site;

impl Site<'_> {
    pub fn is_in_markup(self) -> bool {
        self.source.template().is_some_and(|template| template.has_markup)
    }

    /// Whether an output tag prints this node's value.
    pub fn is_printed(self) -> bool {
        // What starts with a block's call and goes on, such as `end if shown?`, is not the value.
        let is_value = || self.range() == self.range_in_tag() || matches!(self.node, Node::Block(_) | Node::Send(_));
        self.source.template().is_some_and(|template| template.prints(&self.range()))
            && self.parent().is_none_or(|parent| parent.range() != self.range())
            && self.is_statement()
            && is_value()
    }

    /// As much of the node as lies in its first tag.
    pub fn range_in_tag(self) -> Range<usize> {
        let own = self.range();
        let end = self.source.template().and_then(|template| template.end_of_tag(own.start));
        own.start..end.map_or(own.end, |end| end.min(own.end))
    }

    /// The same change as an edit of one tag, if there is one.
    pub fn within_one_tag(self, change: Change) -> Option<Change> {
        let Some(template) = self.source.template().filter(|template| template.has_markup) else { return Some(change) };
        let is_whole = template.is_in_one_tag(&change.range);
        match (change.kind, &change.swap) {
            // Nothing at all would make `<%%>` of `<%a%>`.
            (EditKind::RemoveStatement, _) if is_whole => Some(Change { pieces: vec![Piece::Text("nil")], ..change }),
            _ if is_whole => Some(change),
            (EditKind::RemoveStatement | EditKind::RemoveOutput, _) if template.can_enclose(&change.range) => {
                let range = self.range_in_tag();
                let description = format!("removed `{}` with its block", self.excerpt(range.clone()));
                let pieces = vec![Piece::Text("nil and "), Piece::Copy(range.clone())];
                Some(Change { range, pieces, description, ..change })
            }
            (EditKind::RemoveArm, Swap::Given(range, pieces)) if matches!(self.node, Node::When(_)) => {
                let description = format!("removed the arm `{}`", self.excerpt(self.range_in_tag()));
                Some(Change { range: range.clone(), pieces: pieces.clone(), description, ..change })
            }
            _ => None,
        }
    }
}
