//! A node, together with where it stands.

use std::ops::Range;

use lib_ruby_parser::{Loc, Node};

use super::file::File;
use crate::syntax::Source;
use crate::syntax::core_methods::Behaviour;
use crate::syntax::nodes::{self, holds};
use crate::syntax::stances;
use crate::syntax::views::{Binary, Block, Call, Conditional, Method};

#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub node: &'a Node,
    /// The node's number in the file's tree.
    pub index: usize,
    pub source: &'a Source,
    pub file: &'a File<'a>,
}

impl<'a> Site<'a> {
    /// Every node of the file, parents first.
    pub fn all(file: &'a File<'a>) -> impl Iterator<Item = Self> {
        file.tree.nodes().map(move |(index, node)| Self { node, index, source: file.source, file })
    }

    fn at(self, index: usize) -> Self {
        Self { node: self.file.tree.node(index), index, ..self }
    }

    pub fn parent(self) -> Option<Self> {
        self.file.tree.parent(self.index).map(|parent| self.at(parent))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.file.tree.children(self.index).map(move |child| self.at(child))
    }

    /// The name of the method or class that the node belongs to.
    pub fn subject(self) -> &'a str {
        self.file.subjects.inside(self.file.tree.parent(self.index))
    }

    pub fn subject_in_ids(self) -> &'a str {
        self.file.subjects.as_in_ids(self.file.tree.parent(self.index))
    }

    pub fn excerpt(self, range: Range<usize>) -> String {
        self.source.excerpt(range)
    }

    pub fn range(self) -> Range<usize> {
        nodes::range(self.node)
    }

    pub fn bytes(self, location: &Loc) -> &'a [u8] {
        &self.source.bytes[location.to_range()]
    }

    pub fn text(self, node: &Node) -> &'a [u8] {
        self.bytes(node.expression())
    }

    /// This site, then each one around it.
    pub fn outwards(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |site| site.parent())
    }

    pub fn parent_node(self) -> Option<&'a Node> {
        self.file.tree.parent_node(self.index)
    }

    pub fn is(self, node: &Node) -> bool {
        nodes::is(self.node, node)
    }

    pub fn binary(self) -> Option<Binary<'a>> {
        Binary::of(self.node, &self.source.bytes)
    }

    /// The call here, unless it is only the target of an assignment.
    pub fn call(self) -> Option<Call<'a>> {
        Call::of(self.node).filter(|_| !stances::is_assignment_target(self.file.tree, self.index))
    }

    /// The block that this call is given, or else the site itself.
    pub fn with_block(self) -> Self {
        self.parent().filter(|parent| Block::of(parent.node).is_some_and(|block| self.is(block.call))).unwrap_or(self)
    }

    pub fn method(self) -> Option<Method<'a>> {
        self.outwards().skip(1).find_map(|site| Method::of(site.node))
    }

    /// The method whose whole body this is.
    pub fn body_of(self) -> Option<Method<'a>> {
        Method::of(self.parent_node()?).filter(|method| method.body.is_some_and(|body| self.is(body)))
    }

    pub fn condition_of(self) -> Option<Conditional<'a>> {
        Conditional::of(self.parent_node()?).filter(|conditional| self.is(conditional.condition))
    }

    /// The `else` of the `if` or `unless` whose else branch this is.
    pub fn else_keyword(self) -> Option<Loc> {
        let Node::If(conditional) = self.parent_node()? else { return None };
        conditional.else_l.filter(|keyword| keyword.end <= self.range().start && self.bytes(keyword) == b"else")
    }

    pub fn is_elsif(self) -> bool {
        stances::is_elsif(self.file.tree, self.node)
    }

    pub fn is_fragment(self) -> bool {
        stances::is_fragment(self.file.tree, self.index)
    }

    /// Whether the node is a statement of a body, rather than an operand or an argument.
    pub fn is_statement(self) -> bool {
        let Some(parent) = self.parent() else { return true };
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
    pub fn has_next_statement(self) -> bool {
        match self.parent_node() {
            Some(Node::Begin(list)) => list.statements.last().is_some_and(|last| !self.is(last)),
            Some(Node::KwBegin(list)) => list.statements.last().is_some_and(|last| !self.is(last)),
            _ => false,
        }
    }

    /// Whether nothing can read this statement's value.
    pub fn is_value_unused(self) -> bool {
        let Some(parent) = self.parent().filter(|_| self.is_statement() && !self.is_printed()) else { return false };
        match parent.node {
            _ if self.has_next_statement() => true,
            Node::While(_) | Node::Until(_) | Node::For(_) => true,
            Node::Def(method) => method.name == "initialize",
            Node::Begin(_) | Node::If(_) | Node::IfMod(_) | Node::Case(_) => parent.is_value_unused(),
            Node::When(_) => parent.parent().is_some_and(Site::is_value_unused),
            other => Call::through_block(other).is_some_and(|call| Behaviour::IgnoresBlockValue.describes(call.name)),
        }
    }

    /// The innermost method, block, class or module whose locals the node sees.
    pub fn scope(self) -> Option<Self> {
        self.file.locals.scope(self.index).map(|scope| self.at(scope))
    }

    /// Whether the node is in a method, a block or a template, rather than among the declarations of a class or a file.
    pub fn is_in_routine(self) -> bool {
        let declares = |call: Call| Behaviour::TakesClassBody.describes(call.name) || call.builds_class();
        let decides = |site: Self| match site.parent_node()? {
            Node::Def(_) | Node::Defs(_) => Some(true),
            Node::Class(_) | Node::Module(_) | Node::SClass(_) => Some(false),
            other => {
                (Block::encloses(other, site.node) && !Call::through_block(other).is_some_and(declares)).then_some(true)
            }
        };
        self.outwards().find_map(decides).unwrap_or(self.source.template().is_some())
    }
}
