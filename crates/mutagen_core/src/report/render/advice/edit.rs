//! Finds a report's mutant in its file's tree again, and quotes the code around it.

use std::ops::Range;

use lib_ruby_parser::Node;

use crate::mutate::walk::{File, Site};
use crate::report::model::MutantReport;
use crate::report::render::words::clip;
use crate::syntax::nodes::{covers, range};

const QUOTE_LENGTH: usize = 50;

pub struct Edit<'a> {
    pub mutant: &'a MutantReport,
    /// The innermost node around all that the mutant replaces.
    pub site: Site<'a>,
    range: Range<usize>,
}

impl<'a> Edit<'a> {
    pub fn find(file: &'a File<'a>, mutant: &'a MutantReport, range: Range<usize>) -> Option<Self> {
        let inwards = |site: &Site<'a>| site.children().find(|child| covers(&child.range(), &range));
        let site = std::iter::successors(Site::all(file).next(), inwards).last()?;
        Some(Self { mutant, site, range })
    }

    /// The first whole node that the mutant replaces: an item of a list goes together with a comma.
    pub fn removed(&self) -> Option<Site<'a>> {
        let is_item = |site: &Site| covers(&self.range, &site.range()) && !matches!(site.node, Node::Kwargs(_));
        let children = self.site.children().flat_map(|child| std::iter::once(child).chain(child.children()));
        std::iter::once(self.site).chain(children).find(is_item)
    }

    /// In a template, the edit of a call with a block lies in its first tag.
    pub fn statement(&self) -> Site<'a> {
        self.site.with_block()
    }

    pub fn says(&self, words: &str) -> bool {
        self.mutant.description.contains(words)
    }
}

impl Site<'_> {
    /// The node's code between backticks, on one line.
    pub(super) fn quote(self, node: &Node) -> String {
        let text = String::from_utf8_lossy(&self.source.bytes[range(node)]);
        let words: Vec<_> = text.split_whitespace().take(QUOTE_LENGTH).collect();
        format!("`{}`", clip(&words.join(" "), QUOTE_LENGTH))
    }

    pub(super) fn quoted(self) -> String {
        self.quote(self.node)
    }

    /// Whether what the code gives ends up in a page.
    pub(super) fn builds_markup(self) -> bool {
        self.is_in_markup() || ["app/helpers/", "app/components/"].iter().any(|it| self.source.path.contains(it))
    }
}
