//! A node, together with where it stands.

use std::ops::Range;
use std::ptr;

use lib_ruby_parser::{Loc, Node};

use super::subject::Subject;
use super::syntax::{self, Binary, Block, Call, Conditional, Method, holds};
use crate::syntax::Source;

const EXCERPT_CHARACTERS: usize = 40;

/// Calls whose block is part of a class body rather than code to run later.
const CLASS_BODY_BLOCKS: &[&str] =
    &["class_eval", "class_methods", "concerning", "included", "module_eval", "prepended", "refine", "with_options"];

/// Calls that ignore their block's value.
const ITERATORS: &[&str] = &[
    "each",
    "each_key",
    "each_pair",
    "each_value",
    "each_with_index",
    "each_with_object",
    "reverse_each",
    "tap",
    "times",
];

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub node: &'a Node,
    pub parent: Option<&'a Site<'a>>,
    pub source: &'a Source,
    pub subject: &'a Subject,
}

impl<'a> Site<'a> {
    pub fn range(&self) -> Range<usize> {
        syntax::range(self.node)
    }

    pub fn bytes(&self, location: &Loc) -> &'a [u8] {
        &self.source.bytes[location.to_range()]
    }

    pub fn text(&self, node: &Node) -> &'a [u8] {
        self.bytes(node.expression())
    }

    /// The start of the code in `range`, short enough for a description.
    pub fn excerpt(&self, range: Range<usize>) -> String {
        let code = self.source.bytes[range].trim_ascii();
        let line = code.split(|&byte| byte == b'\n').next().unwrap_or(code).trim_ascii_end();
        let text = self.source.decode(line);
        let shown: String = text.chars().take(EXCERPT_CHARACTERS).collect();
        if shown.len() < text.len() || line.len() < code.len() { shown + "…" } else { shown }
    }

    /// This site, then each one around it.
    pub fn outwards(&self) -> impl Iterator<Item = &Site<'a>> {
        std::iter::successors(Some(self), |site| site.parent)
    }

    /// The whole file.
    pub fn root(&self) -> &Site<'a> {
        self.outwards().last().unwrap_or(self)
    }

    pub fn parent_node(&self) -> Option<&'a Node> {
        self.parent.map(|parent| parent.node)
    }

    pub fn is(&self, node: &Node) -> bool {
        ptr::eq(self.node, node)
    }

    pub fn binary(&self) -> Option<Binary<'a>> {
        Binary::of(self.node, &self.source.bytes)
    }

    /// The call here, unless it is only the target of an assignment.
    pub fn call(&self) -> Option<Call<'a>> {
        Call::of(self.node).filter(|_| !self.is_assignment_target())
    }

    /// The block that this call is given, or else the site itself.
    pub fn with_block(&self) -> &Site<'a> {
        self.parent.filter(|parent| Block::of(parent.node).is_some_and(|block| self.is(block.call))).unwrap_or(self)
    }

    pub fn method(&self) -> Option<Method<'a>> {
        self.outwards().skip(1).find_map(|site| Method::of(site.node))
    }

    /// The method whose whole body this is.
    pub fn body_of(&self) -> Option<Method<'a>> {
        Method::of(self.parent_node()?).filter(|method| method.body.is_some_and(|body| self.is(body)))
    }

    pub fn condition_of(&self) -> Option<Conditional<'a>> {
        Conditional::of(self.parent_node()?).filter(|conditional| self.is(conditional.condition))
    }

    /// The `else` of the `if` or `unless` whose else branch this is.
    pub fn else_keyword(&self) -> Option<Loc> {
        let Node::If(conditional) = self.parent_node()? else { return None };
        conditional.else_l.filter(|keyword| keyword.end <= self.range().start && self.bytes(keyword) == b"else")
    }

    pub fn is_elsif(&self, node: &Node) -> bool {
        matches!(node, Node::If(conditional) if self.bytes(&conditional.keyword_l) == b"elsif")
    }

    pub fn is_assignment_target(&self) -> bool {
        match self.parent_node() {
            Some(Node::OpAsgn(assignment)) => self.is(&assignment.recv),
            Some(Node::OrAsgn(assignment)) => self.is(&assignment.recv),
            Some(Node::AndAsgn(assignment)) => self.is(&assignment.recv),
            Some(Node::For(each)) => self.is(&each.iterator),
            Some(Node::RescueBody(arm)) => holds(&arm.exc_var, self.node),
            Some(Node::Mlhs(_)) => true,
            Some(Node::Splat(_)) => self.parent.is_some_and(Site::is_assignment_target),
            _ => false,
        }
    }

    /// A piece of a string, symbol or regexp, or a word of `%w[]`: text that is no expression of its own.
    pub fn is_fragment(&self) -> bool {
        match self.parent_node() {
            Some(Node::Array(array)) => array.begin_l.is_some_and(|opener| self.bytes(&opener).starts_with(b"%")),
            Some(Node::Dstr(_) | Node::Dsym(_) | Node::Heredoc(_)) => true,
            Some(Node::Xstr(_) | Node::XHeredoc(_) | Node::Regexp(_)) => true,
            _ => false,
        }
    }

    /// Whether the node is a statement of a body, rather than an operand or an argument.
    pub fn is_statement(&self) -> bool {
        let Some(parent) = self.parent else { return true };
        let is_body = |body: Option<&Node>| body.is_some_and(|body| self.is(body));
        match parent.node {
            Node::Begin(list) => list.begin_l.is_none() || list.statements.len() > 1,
            Node::KwBegin(_) | Node::Ensure(_) => true,
            Node::If(_) | Node::IfMod(_) => self.condition_of().is_none(),
            Node::Case(case) => holds(&case.else_body, self.node),
            Node::CaseMatch(case) => holds(&case.else_body, self.node),
            Node::When(arm) => holds(&arm.body, self.node),
            Node::InPattern(arm) => holds(&arm.body, self.node),
            Node::Rescue(rescue) => holds(&rescue.body, self.node) || holds(&rescue.else_, self.node),
            Node::RescueBody(arm) => holds(&arm.body, self.node),
            Node::While(repeat) => holds(&repeat.body, self.node),
            Node::Until(repeat) => holds(&repeat.body, self.node),
            Node::For(each) => holds(&each.body, self.node),
            Node::Class(class) => holds(&class.body, self.node),
            Node::Module(module) => holds(&module.body, self.node),
            Node::SClass(class) => holds(&class.body, self.node),
            other => self.body_of().is_some() || Block::of(other).is_some_and(|block| is_body(block.body)),
        }
    }

    /// Whether another statement follows in the same list, so that this one's value is dropped.
    pub fn has_next_statement(&self) -> bool {
        match self.parent_node() {
            Some(Node::Begin(list)) => list.statements.last().is_some_and(|last| !self.is(last)),
            Some(Node::KwBegin(list)) => list.statements.last().is_some_and(|last| !self.is(last)),
            _ => false,
        }
    }

    /// Whether nothing can read this statement's value.
    pub fn is_value_unused(&self) -> bool {
        let Some(parent) = self.parent.filter(|_| self.is_statement()) else { return false };
        match parent.node {
            _ if self.has_next_statement() => true,
            Node::While(_) | Node::Until(_) | Node::For(_) => true,
            Node::Def(method) => method.name == "initialize",
            Node::Begin(_) | Node::If(_) | Node::IfMod(_) | Node::Case(_) => parent.is_value_unused(),
            Node::When(_) => parent.parent.is_some_and(Site::is_value_unused),
            other => Call::through_block(other).is_some_and(|call| ITERATORS.contains(&call.name)),
        }
    }

    /// The innermost method, block, class or module around the node.
    pub fn scope(&self) -> Option<&'a Site<'a>> {
        self.outwards().find_map(|site| {
            site.parent.filter(|parent| match parent.node {
                Node::Def(_) | Node::Defs(_) | Node::Class(_) | Node::Module(_) | Node::SClass(_) => true,
                other => Block::of(other).is_some_and(|block| !site.is(block.call)),
            })
        })
    }

    /// Whether the node is in a method or a block, rather than among the declarations of a class or a file.
    pub fn is_in_routine(&self) -> bool {
        let Some(scope) = self.scope() else { return false };
        let declares = |call: Call| CLASS_BODY_BLOCKS.contains(&call.name) || self.builds_class(&call);
        match scope.node {
            Node::Def(_) | Node::Defs(_) => true,
            Node::Class(_) | Node::Module(_) | Node::SClass(_) => false,
            block => !Call::through_block(block).is_some_and(declares) || scope.is_in_routine(),
        }
    }

    pub fn builds_class(&self, call: &Call) -> bool {
        let Some(Node::Const(receiver)) = call.receiver else { return false };
        matches!((receiver.name.as_str(), call.name), ("Class" | "Module" | "Struct", "new") | ("Data", "define"))
    }
}
