//! What a test file can do to the tests of other files. Editing its own examples leaves their cached verdicts alone.

#[cfg(test)]
mod tests;

use std::ops::Range;

use lib_ruby_parser::nodes::Send;
use lib_ruby_parser::{Lexer, Node};

use crate::digest::Digest;
use crate::syntax::{Parsed, Source, children};

const GROUPS: [&str; 10] = [
    "describe",
    "context",
    "feature",
    "example_group",
    "fdescribe",
    "fcontext",
    "ffeature",
    "xdescribe",
    "xcontext",
    "xfeature",
];
const EXAMPLES: [&str; 17] = [
    "it",
    "its",
    "specify",
    "example",
    "scenario",
    "test",
    "pending",
    "skip",
    "focus",
    "fit",
    "fspecify",
    "fexample",
    "fscenario",
    "xit",
    "xspecify",
    "xexample",
    "xscenario",
];
/// These reach no further than the group that calls them.
const GROUP_DSL: [&str; 17] = [
    "let",
    "let!",
    "given",
    "given!",
    "subject",
    "subject!",
    "before",
    "after",
    "around",
    "background",
    "prepend_before",
    "append_after",
    "it_behaves_like",
    "it_should_behave_like",
    "include_examples",
    "include_context",
    "private",
];
const HELPERS: [&str; 5] = ["spec_helper", "rails_helper", "test_helper", "minitest_helper", "helper"];

/// A digest of all that is not private to the file's own tests. `None` if there is nothing else.
pub fn shared_by_tests(source: &Source) -> Option<Digest> {
    let Ok(parsed) = source.parse() else { return Some(Digest::of(&source.bytes)) };
    let mut outline = Outline { source, parsed: &parsed, parts: Vec::new() };
    outline.visit(parsed.ast.as_deref(), Level::File);
    (!outline.parts.is_empty()).then(|| Digest::of_parts(outline.parts))
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    File,
    /// Inside `describe`, whose class no other file can name.
    Group,
    /// Inside a class of tests, which another file may inherit from or reopen.
    TestClass,
}

struct Outline<'a> {
    source: &'a Source,
    parsed: &'a Parsed,
    parts: Vec<&'a [u8]>,
}

impl<'a> Outline<'a> {
    fn visit(&mut self, node: Option<&Node>, level: Level) {
        let Some(node) = node else { return };
        match node {
            Node::Begin(list) => list.statements.iter().for_each(|statement| self.visit(Some(statement), level)),
            Node::Module(module) if self.holds_tests(module.body.as_deref()) => {
                self.visit_inside(node, module.body.as_deref(), Level::File);
            }
            Node::Class(class) if self.is_test_class(node) => {
                self.visit_inside(node, class.body.as_deref(), Level::TestClass)
            }
            Node::Block(block) if is_group(&block.call) => self.visit_group(&block.call, block.body.as_deref()),
            Node::Block(block) if level != Level::File && self.is_loop_over_literal(&block.call) => {
                self.visit_inside(node, block.body.as_deref(), level);
            }
            _ if is_private(node, level) => self.keep_definitions(node),
            _ => self.keep(node),
        }
    }

    fn visit_group(&mut self, call: &Node, body: Option<&Node>) {
        self.keep_definitions(call);
        self.visit(body, Level::Group);
    }

    /// The wrapper's own heading counts only if something inside it does.
    fn visit_inside(&mut self, wrapper: &Node, body: Option<&Node>, level: Level) {
        let kept_before = self.parts.len();
        self.visit(body, level);
        if let Some(body) = body.filter(|_| self.parts.len() > kept_before) {
            self.keep_tokens(wrapper.expression().begin..body.expression().begin);
        }
    }

    /// A constant or a class is global even when an example defines it.
    fn keep_definitions(&mut self, node: &Node) {
        match node {
            Node::Casgn(_) | Node::Class(_) | Node::Module(_) => self.keep(node),
            _ => children(node).into_iter().for_each(|child| self.keep_definitions(child)),
        }
    }

    fn keep(&mut self, node: &Node) {
        self.keep_tokens(node.expression().to_range());
        self.keep_heredocs(node);
    }

    /// Tokens leave out comments and indentation, but spaces can matter (`a -1`), so each token's kind is kept too.
    fn keep_tokens(&mut self, range: Range<usize>) {
        for token in self.parsed.tokens.iter().filter(|token| range.contains(&token.loc.begin)) {
            let text = if token.token_type == Lexer::tNL { &[] } else { &self.source.bytes[token.loc.to_range()] };
            self.parts.extend([token.token_name().as_bytes(), text]);
        }
    }

    fn keep_heredocs(&mut self, node: &Node) {
        match node {
            Node::Heredoc(heredoc) => self.parts.push(&self.source.bytes[heredoc.heredoc_body_l.to_range()]),
            Node::XHeredoc(heredoc) => self.parts.push(&self.source.bytes[heredoc.heredoc_body_l.to_range()]),
            _ => children(node).into_iter().for_each(|child| self.keep_heredocs(child)),
        }
    }

    fn holds_tests(&self, body: Option<&Node>) -> bool {
        match body {
            Some(Node::Begin(list)) => list.statements.iter().any(|statement| self.holds_tests(Some(statement))),
            Some(Node::Module(module)) => self.holds_tests(module.body.as_deref()),
            Some(Node::Block(block)) => is_group(&block.call),
            other => other.is_some_and(|node| self.is_test_class(node)),
        }
    }

    fn is_test_class(&self, node: &Node) -> bool {
        let Node::Class(class) = node else { return false };
        let Some(Node::Const(superclass)) = class.superclass.as_deref() else { return false };
        ["Test", "TestCase", "Spec"].iter().any(|suffix| superclass.name.ends_with(suffix))
    }

    /// As in `[1, 2].each { |n| it("takes #{n}") { ... } }`.
    fn is_loop_over_literal(&self, call: &Node) -> bool {
        let Node::Send(send) = call else { return false };
        send.method_name.starts_with("each") && matches!(send.recv.as_deref(), Some(Node::Array(_) | Node::Hash(_)))
    }
}

fn is_group(call: &Node) -> bool {
    let Node::Send(send) = call else { return false };
    let on_rspec = |receiver: &Node| matches!(receiver, Node::Const(constant) if constant.name == "RSpec");
    GROUPS.contains(&send.method_name.as_str()) && send.recv.as_deref().is_none_or(on_rspec)
}

fn is_private(node: &Node, level: Level) -> bool {
    match node {
        Node::Block(block) => is_private(&block.call, level),
        Node::Numblock(block) => is_private(&block.call, level),
        Node::Def(def) => level == Level::Group || level == Level::TestClass && def.name.starts_with("test_"),
        Node::Defs(def) => level == Level::Group && matches!(*def.definee, Node::Self_(_)),
        Node::Send(send) if send.recv.is_none() => {
            let name = send.method_name.as_str();
            requires_helper(send)
                || level != Level::File && EXAMPLES.contains(&name)
                || level == Level::Group && GROUP_DSL.contains(&name)
        }
        _ => false,
    }
}

fn requires_helper(send: &Send) -> bool {
    let ("require" | "require_relative", [Node::Str(path)]) = (send.method_name.as_str(), &send.args[..]) else {
        return false;
    };
    let path = path.value.to_string_lossy();
    let path = path.trim_end_matches(".rb").trim_start_matches(['.', '/']);
    HELPERS.contains(&path.trim_start_matches("test/").trim_start_matches("spec/"))
}
