//! A heredoc's node covers only its opener. Its body lies on later lines, perhaps outside every enclosing node.

use std::ops::Range;

use lib_ruby_parser::Node;

use super::nodes::covers;
use super::tree::Tree;

pub struct Heredoc {
    node: usize,
    pub opener: Range<usize>,
    /// Whole lines, with the terminator's.
    pub body: Range<usize>,
}

pub struct Heredocs(Vec<Heredoc>);

impl Heredocs {
    pub fn of(tree: &Tree) -> Self {
        let next_line = |offset: usize| {
            let rest = &tree.bytes[offset..];
            offset + rest.iter().position(|&byte| byte == b'\n').map_or(rest.len(), |length| length + 1)
        };
        let mut heredocs: Vec<Heredoc> = Vec::new();
        for (index, node) in tree.nodes() {
            let terminator = match node {
                Node::Heredoc(heredoc) => heredoc.heredoc_end_l,
                Node::XHeredoc(heredoc) => heredoc.heredoc_end_l,
                _ => continue,
            };
            let opener = tree.range(index);
            // The parser misplaces the second body of a line, so bodies are counted off from the opener's line.
            let mut start = next_line(opener.end);
            for earlier in &heredocs {
                if earlier.body.start == start {
                    start = earlier.body.end;
                }
            }
            heredocs.push(Heredoc { node: index, opener, body: start..next_line(terminator.begin) });
        }
        Self(heredocs)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Heredoc> {
        self.0.iter()
    }

    pub fn among(&self, nodes: &Range<usize>) -> &[Heredoc] {
        let first_from = |node: usize| self.0.partition_point(|heredoc| heredoc.node < node);
        &self.0[first_from(nodes.start)..first_from(nodes.end)]
    }

    /// Those that are opened within `bytes`, which `nodes` span, and have their bodies after it.
    pub fn trailing(&self, nodes: &Range<usize>, bytes: &Range<usize>) -> impl Iterator<Item = &Heredoc> {
        self.among(nodes).iter().filter(|heredoc| covers(bytes, &heredoc.opener) && heredoc.body.start >= bytes.end)
    }

    /// Whether `bytes` holds the body of one that is opened before it.
    pub fn interrupt(&self, bytes: &Range<usize>) -> bool {
        self.0.iter().any(|heredoc| heredoc.opener.start < bytes.start && bytes.contains(&heredoc.body.start))
    }
}
