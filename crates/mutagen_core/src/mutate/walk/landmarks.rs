//! The parts of a file through which an edit reaches beyond its own range.

use std::ops::Range;

use lib_ruby_parser::{Loc, Node};

use super::syntax::{self, Block};
use super::{Change, Site};
use crate::syntax::Source;

pub struct Heredoc {
    pub opener: Range<usize>,
    /// Whole lines, the terminator's included.
    pub body: Range<usize>,
}

pub struct Local {
    name: String,
    pub range: Range<usize>,
    /// Where an assignment or a parameter makes the name known. `None` for a read.
    declared_until: Option<usize>,
}

#[derive(Default)]
pub struct Landmarks {
    pub heredocs: Vec<Heredoc>,
    /// In source order.
    locals: Vec<Local>,
    /// Each `it` or `_1`, with its block. Using one sets the block's arity.
    pub implicit_parameters: Vec<(Range<usize>, Range<usize>)>,
    /// Flip-flops and bare regexps, which mean something else outside a condition.
    pub condition_literals: Vec<Range<usize>>,
}

impl Landmarks {
    pub fn of(source: &Source, root: &Node) -> Self {
        let mut landmarks = Self::default();
        super::each_site(source, root, &mut |site| landmarks.note(site));
        landmarks.locals.sort_by_key(|local| local.range.start);
        landmarks
    }

    /// The reads of variables that the change leaves undeclared, which Ruby will take for method calls.
    pub fn orphaned_reads(&self, change: &Change) -> Vec<&Local> {
        let from = self.locals.partition_point(|local| local.range.start < change.range.start);
        let inside = self.locals[from..].iter().take_while(|local| local.range.start < change.range.end);
        let mut orphans = Vec::new();
        for lost in inside.filter(|local| !change.keeps(&local.range)) {
            let Some(end) = lost.declared_until else { continue };
            let remains = |local: &&Local| local.name == lost.name && change.keeps(&local.range);
            let mut later = self.locals[from..].iter().take_while(|local| local.range.start < end).filter(remains);
            orphans.extend(later.find(|read| {
                let at = read.range.start;
                let declares = |local: &Local| local.range.start < at && local.declared_until.is_some_and(|to| at < to);
                read.declared_until.is_none() && !self.locals.iter().filter(remains).any(declares)
            }));
        }
        orphans
    }

    fn note(&mut self, site: &Site) {
        match site.node {
            Node::Heredoc(it) => self.note_heredoc(site, it.heredoc_end_l),
            Node::XHeredoc(it) => self.note_heredoc(site, it.heredoc_end_l),
            Node::IFlipFlop(_) | Node::EFlipFlop(_) | Node::MatchCurrentLine(_) => {
                self.condition_literals.push(site.range());
            }
            Node::Send(call) if call.method_name == "it" && site.range().len() == 2 => self.note_implicit(site),
            Node::Lvar(read) if matches!(read.name.as_bytes(), [b'_', b'1'..=b'9']) => self.note_implicit(site),
            Node::Lvar(read) => {
                self.locals.push(Local { name: read.name.clone(), range: site.range(), declared_until: None });
            }
            other => {
                let Some(name) = declared_name(other) else { return };
                let end = site.scope().map_or(usize::MAX, |scope| scope.range().end);
                let start = site.range().start;
                self.locals.push(Local { name: name.into(), range: start..start + 1, declared_until: Some(end) });
            }
        }
    }

    fn note_implicit(&mut self, site: &Site) {
        if let Some(block) = site.scope().filter(|scope| Block::of(scope.node).is_some()) {
            self.implicit_parameters.push((site.range(), syntax::range(block.node)));
        }
    }

    /// The parser misplaces the second body of a line, so bodies are counted off from the opener's line instead.
    fn note_heredoc(&mut self, site: &Site, terminator: Loc) {
        let next_line = |offset: usize| {
            let rest = &site.source.bytes[offset..];
            offset + rest.iter().position(|&byte| byte == b'\n').map_or(rest.len(), |at| at + 1)
        };
        let after = |start, earlier: &Heredoc| if earlier.body.start == start { earlier.body.end } else { start };
        let start = self.heredocs.iter().fold(next_line(site.range().start), after);
        self.heredocs.push(Heredoc { opener: site.range(), body: start..next_line(terminator.begin) });
    }
}

fn declared_name(node: &Node) -> Option<&str> {
    match node {
        Node::Lvasgn(it) => Some(&it.name),
        Node::MatchVar(it) => Some(&it.name),
        Node::Arg(it) => Some(&it.name),
        Node::Optarg(it) => Some(&it.name),
        Node::Kwarg(it) => Some(&it.name),
        Node::Kwoptarg(it) => Some(&it.name),
        Node::Shadowarg(it) => Some(&it.name),
        Node::Restarg(it) => it.name.as_deref(),
        Node::Kwrestarg(it) => it.name.as_deref(),
        Node::Blockarg(it) => it.name.as_deref(),
        _ => None,
    }
}
