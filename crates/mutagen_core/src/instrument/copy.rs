//! A mutant's version of the code at a place. It is parsed on its own, so no copy can break the file that holds it.

use lib_ruby_parser::Node;

use super::units::line_values;
use super::{code, flatten, ticks};
use crate::syntax::Source;
use crate::syntax::locals::{Locals, Names};
use crate::syntax::nodes::{is_heredoc, is_method};
use crate::syntax::stances::reads_as_condition;
use crate::syntax::tree::Tree;

/// What decides how a copy parses, apart from its text.
pub struct Surroundings<'a> {
    pub locals: &'a Names,
    /// The parameters of the method around it.
    pub parameters: Option<&'static str>,
    /// The bodies of its heredocs, where they lie after its end.
    pub heredoc_bodies: Vec<u8>,
}

#[derive(Debug, Default)]
pub struct Copy {
    /// On one line, with its loops ticking. `None` if it cannot be put so.
    pub text: Option<Vec<u8>>,
    pub names: Names,
    pub reads_as_condition: bool,
    pub defines_methods: bool,
    pub uses_line: bool,
}

impl Copy {
    /// `None` if the text does not parse as statements.
    pub fn of(text: &[u8], surroundings: &Surroundings) -> Option<Self> {
        if matches!(text, b"nil" | b"true" | b"false" | b"0" | b"1" | b"\"\"" | b"[]" | b"{}") {
            return Some(Self { text: Some(text.to_vec()), ..Self::default() });
        }
        let frame = Frame::new(surroundings);
        let source = frame.around(text, &surroundings.heredoc_bodies);
        let parsed = source.parse().ok()?;
        let tree = Tree::new(parsed.ast.as_deref()?, &source.bytes);
        let root = frame.root(&tree, &source)?;
        let nodes = || tree.subtree(root).map(|index| tree.node(index));

        let range = frame.head.len()..frame.head.len() + text.len();
        let spans_lines = text.contains(&b'\n') || nodes().any(is_heredoc);
        let ticking = if spans_lines {
            flatten::one_line(&tree, &parsed, range).and_then(|line| frame.checked(&line, &flatten::shape(&tree)))
        } else {
            Some(frame.with_ticks(&tree))
        };
        let last_statement = tree.children(root).last().map(|index| tree.node(index));
        Some(Self {
            text: ticking,
            names: Locals::of(&tree).names(&tree.subtree(root)),
            reads_as_condition: last_statement.is_some_and(reads_as_condition),
            defines_methods: nodes().any(is_method),
            uses_line: line_values(&tree).next().is_some(),
        })
    }
}

/// A small program in which a copy parses as it would in its file. The copy is the inside of a `begin`.
struct Frame {
    head: String,
    tail: &'static str,
}

impl Frame {
    const BEGIN: &'static str = "begin ";
    const END: &'static str = "\nend";

    fn new(surroundings: &Surroundings) -> Self {
        let method = surroundings.parameters.map_or_else(String::new, |parameters| format!("def m({parameters})"));
        let locals: String = surroundings.locals.inherited.iter().map(|name| format!("{name} = nil; ")).collect();
        let tail = if method.is_empty() { "" } else { "\nend" };
        // Ruby looks for an encoding comment on the first two lines.
        Self { head: format!("{method}\n\n{locals}{}", Self::BEGIN), tail }
    }

    fn around(&self, text: &[u8], heredoc_bodies: &[u8]) -> Source {
        let parts = [self.head.as_bytes(), text, b"\n", heredoc_bodies, Self::END.as_bytes(), self.tail.as_bytes()];
        Source::new("", parts.concat())
    }

    fn root(&self, tree: &Tree, source: &Source) -> Option<usize> {
        let range = self.head.len() - Self::BEGIN.len()..source.bytes.len() - self.tail.len();
        tree.nodes()
            .find(|&(index, node)| matches!(node, Node::KwBegin(_)) && tree.range(index) == range)
            .map(|(index, _)| index)
    }

    /// The flattened copy with its ticks, if it still has the shape that it had on several lines.
    fn checked(&self, line: &[u8], shape: &[&str]) -> Option<Vec<u8>> {
        let source = self.around(line, b"");
        let root = source.parse().ok()?.ast?;
        let tree = Tree::new(&root, &source.bytes);
        (flatten::shape(&tree) == shape).then(|| self.with_ticks(&tree))
    }

    fn with_ticks(&self, tree: &Tree) -> Vec<u8> {
        let program = code::apply(tree.bytes, &ticks::of(tree), 0);
        let rest = &program[self.head.len()..];
        rest.split(|&byte| byte == b'\n').next().unwrap_or(rest).to_vec()
    }
}
