//! What a test file can do to the tests of other files. Editing its own examples leaves their cached verdicts alone.

#[cfg(test)]
mod tests;

use std::ops::Range;

use lib_ruby_parser::{Lexer, Node};
use serde::{Deserialize, Serialize};

use super::children::children;
use super::nodes::{statements, subtree, symbol_name};
use super::parse::Parsed;
use super::source::Source;
use super::views::{Call, Conditional};
use crate::digest::Digest;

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

/// These narrow the whole suite down.
const FOCUS: [&str; 9] =
    ["focus", "fit", "fspecify", "fexample", "fscenario", "fdescribe", "fcontext", "ffeature", "focused"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestOutline {
    /// Of the whole file.
    pub digest: Digest,
    /// Of all that any test of any file may see. `None` if there is no such code.
    pub shared: Option<Digest>,
    /// Its classes and modules of tests. Only the files that name one can see inside it.
    pub classes: Vec<String>,
    /// Those of the other classes in it, such as a fake that inherits from a real one.
    pub superclasses: Vec<String>,
    /// What it requires, without the folders that lead up from it.
    pub requires: Vec<String>,
    /// As written, so a loop's tests count once.
    pub tests: usize,
}

impl TestOutline {
    /// With the places of the code that other files may see.
    pub fn of(source: &Source) -> (Self, Vec<Range<usize>>) {
        let (digest, whole) = (Digest::of(&source.bytes), 0..source.bytes.len());
        let Ok(parsed) = source.parse() else {
            return (Self { digest, shared: Some(digest), ..Self::default() }, vec![whole]);
        };
        let mut reader = Reader::new(source, &parsed);
        reader.visit(parsed.ast.as_deref(), Level::File);
        for node in parsed.ast.iter().flat_map(|root| subtree(root)) {
            reader.outline.tests += usize::from(is_test(node));
            let superclass = reader.superclass_of(node).filter(|_| !reader.is_test_class(node));
            reader.outline.superclasses.extend(superclass);
            is_focus(node).then(|| reader.keep_text(whole.clone()));
        }
        (Self { digest, shared: reader.digest(), ..reader.outline }, reader.places)
    }

    /// What a cache of format 1 has for a file that shares nothing but what it requires.
    pub fn digest_of_requires(source: &Source) -> Option<Digest> {
        let parsed = source.parse().ok()?;
        let mut reader = Reader::new(source, &parsed);
        let counted = |node: &&Node| required_file(node).is_some_and(|name| !HELPERS.contains(&name.as_str()));
        statements(parsed.ast.as_deref()?).iter().filter(counted).for_each(|node| reader.keep(node));
        reader.digest()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Level {
    File,
    /// Inside `describe`, whose class no other file can name.
    Group,
    /// Inside a class of tests, which another file may inherit from or reopen.
    TestClass,
}

struct Reader<'a> {
    source: &'a Source,
    parsed: &'a Parsed,
    parts: Vec<&'a [u8]>,
    places: Vec<Range<usize>>,
    outline: TestOutline,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, parsed: &'a Parsed) -> Self {
        Self { source, parsed, parts: Vec::new(), places: Vec::new(), outline: TestOutline::default() }
    }

    fn digest(&self) -> Option<Digest> {
        (!self.parts.is_empty()).then(|| Digest::of_parts(&self.parts))
    }

    fn visit(&mut self, node: Option<&Node>, level: Level) {
        let Some(node) = node else { return };
        match node {
            Node::Begin(list) => list.statements.iter().for_each(|statement| self.visit(Some(statement), level)),
            Node::Module(module) if self.holds_tests(module.body.as_deref()) => {
                self.visit_inside(node, module.body.as_deref(), Level::File);
            }
            Node::Module(module) if level == Level::File && defines_tests(module.body.as_deref()) => {
                self.visit_test_class(node, &module.name, module.body.as_deref());
            }
            Node::Class(class) if level != Level::TestClass && self.is_test_class(node) => {
                self.visit_test_class(node, &class.name, class.body.as_deref());
            }
            _ if level == Level::TestClass && stays_in_its_class(node) => {}
            Node::Block(block) if is_group(&block.call) => self.visit_group(&block.call, block.body.as_deref()),
            Node::Block(block) if level != Level::File && self.is_loop_over_literal(&block.call) => {
                self.visit_inside(node, block.body.as_deref(), level);
            }
            _ if required_file(node).is_some() => self.outline.requires.extend(required_file(node)),
            _ if is_private(node, level) => self.keep_definitions(node),
            _ => self.keep(node),
        }
    }

    fn visit_test_class(&mut self, node: &Node, name: &Node, body: Option<&Node>) {
        if let Node::Const(name) = name {
            self.outline.classes.push(name.name.clone());
        }
        self.visit_inside(node, body, Level::TestClass);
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
        self.places.push(range);
    }

    fn keep_text(&mut self, range: Range<usize>) {
        self.parts.push(&self.source.bytes[range.clone()]);
        self.places.push(range);
    }

    fn keep_heredocs(&mut self, node: &Node) {
        match node {
            Node::Heredoc(heredoc) => self.keep_text(heredoc.heredoc_body_l.to_range()),
            Node::XHeredoc(heredoc) => self.keep_text(heredoc.heredoc_body_l.to_range()),
            _ => children(node).into_iter().for_each(|child| self.keep_heredocs(child)),
        }
    }

    fn holds_tests(&self, body: Option<&Node>) -> bool {
        match body {
            Some(Node::Begin(list)) => list.statements.iter().any(|statement| self.holds_tests(Some(statement))),
            Some(Node::Module(module)) => {
                self.holds_tests(module.body.as_deref()) || defines_tests(module.body.as_deref())
            }
            Some(Node::Block(block)) => is_group(&block.call),
            other => other.is_some_and(|node| self.is_test_class(node)),
        }
    }

    fn superclass_of(&self, node: &Node) -> Option<String> {
        let Node::Class(class) = node else { return None };
        Some(self.source.decode(&self.source.bytes[class.superclass.as_ref()?.expression().to_range()]).to_string())
    }

    fn is_test_class(&self, node: &Node) -> bool {
        let Node::Class(class) = node else { return false };
        let names = class.superclass.iter().flat_map(|superclass| [superclass, &class.name]);
        let is_test_name = |name: &str| ["Test", "TestCase", "Spec"].iter().any(|suffix| name.ends_with(suffix));
        names.into_iter().any(|name| matches!(&**name, Node::Const(it) if is_test_name(&it.name)))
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
        Node::Def(_) => level == Level::Group,
        Node::Defs(def) => level == Level::Group && matches!(*def.definee, Node::Self_(_)),
        Node::Send(send) if send.recv.is_none() => {
            let name = send.method_name.as_str();
            level != Level::File && EXAMPLES.contains(&name) || level == Level::Group && GROUP_DSL.contains(&name)
        }
        _ => false,
    }
}

/// Helpers, hooks, constants and nested classes. `class ::Order` and `Setting.limit = 1` reach further.
fn stays_in_its_class(node: &Node) -> bool {
    let is_nested = |name: &Node| matches!(name, Node::Const(constant) if constant.scope.is_none());
    let is_self = |receiver: &Node| matches!(receiver, Node::Self_(_));
    match node {
        Node::Def(_) | Node::Alias(_) | Node::Ivasgn(_) | Node::Cvasgn(_) => true,
        Node::Defs(method) => is_self(&method.definee),
        Node::SClass(class) => is_self(&class.expr),
        Node::Casgn(constant) => constant.scope.is_none(),
        Node::Class(class) => is_nested(&class.name),
        Node::Module(module) => is_nested(&module.name),
        Node::If(_) | Node::IfMod(_) => {
            Conditional::of(node).is_some_and(|it| it.branches().flat_map(statements).all(stays_in_its_class))
        }
        _ => {
            required_file(node).is_none() && Call::through_block(node).is_some_and(|it| it.receiver.is_none_or(is_self))
        }
    }
}

fn defines_tests(body: Option<&Node>) -> bool {
    body.is_some_and(|body| statements(body).iter().any(is_test))
}

/// A class, a module or a `describe`, whose hooks and helpers serve the tests inside it.
pub(crate) fn holds_its_own_tests(node: &Node) -> bool {
    matches!(node, Node::Class(_) | Node::Module(_)) || matches!(node, Node::Block(block) if is_group(&block.call))
}

pub(crate) fn is_test(node: &Node) -> bool {
    match node {
        Node::Def(method) => method.name.starts_with("test_"),
        Node::Block(block) => Call::of(&block.call).is_some_and(|call| EXAMPLES.contains(&call.name)),
        _ => false,
    }
}

fn is_focus(node: &Node) -> bool {
    let Some(call) = Call::of(node).filter(|call| GROUPS.contains(&call.name) || EXAMPLES.contains(&call.name)) else {
        return false;
    };
    let tags = call.arguments.iter().flat_map(subtree).filter_map(symbol_name);
    std::iter::once(call.name).chain(tags).any(|name| FOCUS.contains(&name))
}

/// Also for `require File.expand_path("../../test_helper", __FILE__)`.
fn required_file(node: &Node) -> Option<String> {
    let call =
        Call::of(node).filter(|call| call.receiver.is_none() && matches!(call.name, "require" | "require_relative"))?;
    let strings =
        subtree(call.arguments.first()?).filter_map(|it| if let Node::Str(text) = it { Some(text) } else { None });
    let [path] = strings.collect::<Vec<_>>()[..] else { return None };
    let path = path.value.to_string_lossy();
    let path = path.trim_end_matches(".rb").trim_start_matches(['.', '/']);
    Some(path.trim_start_matches("test/").trim_start_matches("spec/").to_owned())
}
