//! The statements of a file that lie outside its methods, and so run while it loads.

use std::ops::Range;

use lib_ruby_parser::Node;
use serde::{Deserialize, Serialize};

use super::heredocs::Heredocs;
use super::nodes::{holds, is, is_method};
use super::subjects::Subjects;
use super::tree::Tree;
use super::views::{Block, Call, Method};
use crate::digest::Digest;

/// Their blocks are more of the class's body.
const BODY_MACROS: [&str; 5] = ["included", "prepended", "class_methods", "concerning", "with_options"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Declaration {
    /// The class or module that it is in, or that it opens.
    pub owner: String,
    pub kind: DeclarationKind,
    /// Of its text, less the bodies of methods and blocks.
    pub digest: Digest,
    /// The last segment of each constant that it names, and the methods that it calls.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub constants: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub calls: Vec<String>,
    #[serde(skip)]
    pub range: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DeclarationKind {
    /// The first line of a class or a module.
    Namespace {
        superclass: Option<String>,
    },
    Constant(String),
    /// A method's name and parameters.
    Method(String),
    /// What a class says of itself, such as `validates :name` or `private`.
    Macro(String),
    /// It could do anything.
    Other,
}

/// A declaration's place in the tree.
pub struct Statement {
    pub node: usize,
    /// For one that holds further statements, where those are.
    pub body: Option<usize>,
    /// The statement whose body it is in.
    outer: Option<usize>,
    kind: DeclarationKind,
}

/// In source order.
pub fn statements(tree: &Tree) -> Vec<Statement> {
    let mut found: Vec<Statement> = Vec::new();
    let mut pending = vec![(0, None)];
    while let Some((node, outer)) = pending.pop() {
        if matches!(tree.node(node), Node::Begin(_)) {
            pending.extend(tree.children(node).collect::<Vec<_>>().into_iter().rev().map(|child| (child, outer)));
            continue;
        }
        let kind = kind_of(tree, node, outer.is_some());
        let body = body_of(tree, node, &kind);
        pending.extend(body.map(|body| (body, Some(found.len()))));
        found.push(Statement { node, body, outer, kind });
    }
    found
}

/// `cuts` are the bodies of the file's methods and blocks, sorted by their starts.
pub fn describe(
    tree: &Tree,
    statements: &[Statement],
    cuts: &[Range<usize>],
    (heredocs, subjects): (&Heredocs, &Subjects),
    line_of: impl Fn(usize) -> usize,
) -> Vec<Declaration> {
    let magic_comments = magic_comments(tree);
    let mut declarations: Vec<Declaration> = Vec::new();
    for Statement { node, body, outer, kind } in statements {
        let whole = tree.range(*node);
        let range = whole.start..body.map_or(whole.end, |body| tree.range(body).start);
        let cuts = &cuts[cuts.partition_point(|cut| cut.start < whole.start)..];
        let cuts = &cuts[..cuts.partition_point(|cut| cut.start <= range.end)];
        let is_own = |&inner: &usize| {
            let start = tree.range(inner).start;
            start < range.end && !cuts.iter().any(|cut| cut.contains(&start))
        };
        let nodes = *node..body.unwrap_or(tree.subtree(*node).end);
        let own: Vec<usize> = nodes.clone().filter(is_own).collect();
        let subject = subjects.inside(Some(*node));
        let owner = subject.split(['#', '.']).next().unwrap_or(subject);

        let lines = own.iter().filter(|&&inner| matches!(tree.node(inner), Node::Line(_)));
        let lines: Vec<usize> = lines.map(|&inner| line_of(tree.range(inner).start)).collect();
        // The same words mean something else inside `included do` or `with_options`.
        let around = outer.map(|outer| &declarations[outer]).filter(|it| matches!(it.kind, DeclarationKind::Macro(_)));
        let context = format!("{subject} {magic_comments} {:?} {lines:?}", around.map(|outer| outer.digest));
        let trailing =
            heredocs.among(&nodes).iter().filter(|it| it.body.start >= range.end && !is_cut(cuts, &it.opener));
        let text =
            text_outside(tree.bytes, &range, cuts).into_iter().chain(trailing.map(|it| &tree.bytes[it.body.clone()]));
        let digest = match kind {
            // Comments and indentation lie between its line and its first statement.
            DeclarationKind::Namespace { superclass } if !matches!(tree.node(*node), Node::Casgn(_)) => {
                Digest::of_parts([subject, superclass.as_deref().unwrap_or_default()])
            }
            _ => Digest::of_parts(text.chain([context.as_bytes()])),
        };
        declarations.push(Declaration {
            owner: owner.to_owned(),
            kind: kind.clone(),
            digest,
            constants: distinct(own.iter().filter_map(|&inner| constant_named(tree, inner))),
            calls: distinct(own.iter().filter_map(|&inner| Some(Call::of(tree.node(inner))?.name))),
            range,
        });
    }
    declarations
}

/// The pieces of `range` that no cut covers. The cuts are sorted by their starts, and may be nested.
pub fn text_outside<'a>(bytes: &'a [u8], range: &Range<usize>, cuts: &[Range<usize>]) -> Vec<&'a [u8]> {
    let mut pieces = Vec::new();
    let mut kept_from = range.start;
    for cut in cuts {
        if cut.start >= kept_from && cut.end <= range.end {
            pieces.push(&bytes[kept_from..cut.start]);
            kept_from = cut.end;
        }
    }
    pieces.push(&bytes[kept_from..range.end]);
    pieces
}

fn is_cut(cuts: &[Range<usize>], range: &Range<usize>) -> bool {
    cuts.iter().any(|cut| cut.contains(&range.start))
}

fn kind_of(tree: &Tree, index: usize, in_class: bool) -> DeclarationKind {
    let text = |node: &Node| String::from_utf8_lossy(tree.text(node)).into_owned();
    let node = tree.node(index);
    match node {
        Node::Class(class) => DeclarationKind::Namespace { superclass: class.superclass.as_deref().map(text) },
        Node::Module(_) => DeclarationKind::Namespace { superclass: None },
        Node::SClass(class) if in_class && matches!(*class.expr, Node::Self_(_)) => {
            DeclarationKind::Namespace { superclass: None }
        }
        Node::Casgn(constant) if constant.value.as_deref().is_some_and(builds_class_with_block) => {
            DeclarationKind::Namespace { superclass: None }
        }
        Node::Casgn(constant) => DeclarationKind::Constant(constant.name.clone()),
        Node::Alias(_) | Node::Undef(_) | Node::Ivasgn(_) | Node::Cvasgn(_) if in_class => {
            DeclarationKind::Macro(String::new())
        }
        _ => match (Method::of(node), Call::through_block(node)) {
            (Some(method), _) => DeclarationKind::Method(method.name.to_owned()),
            (_, Some(call)) if in_class && call.receiver.is_none_or(|it| matches!(it, Node::Self_(_))) => {
                // As in `private def total`.
                match call.arguments.first().and_then(Method::of) {
                    Some(method) => DeclarationKind::Method(method.name.to_owned()),
                    None => DeclarationKind::Macro(call.name.to_owned()),
                }
            }
            _ => DeclarationKind::Other,
        },
    }
}

fn builds_class_with_block(value: &Node) -> bool {
    Block::of(value).is_some() && Call::through_block(value).is_some_and(|call| call.builds_class())
}

fn body_of(tree: &Tree, index: usize, kind: &DeclarationKind) -> Option<usize> {
    let body = match (tree.node(index), kind) {
        (Node::Class(class), _) => class.body.as_deref(),
        (Node::Module(module), _) => module.body.as_deref(),
        (Node::SClass(class), DeclarationKind::Namespace { .. }) => class.body.as_deref(),
        (Node::Casgn(constant), DeclarationKind::Namespace { .. }) => Block::of(constant.value.as_deref()?)?.body,
        (node, DeclarationKind::Macro(name)) => {
            let defines_methods = || tree.subtree(index).any(|inner| is_method(tree.node(inner)));
            Block::of(node).filter(|_| BODY_MACROS.contains(&name.as_str()) || defines_methods())?.body
        }
        _ => None,
    }?;
    tree.subtree(index).find(|&inner| is(tree.node(inner), body))
}

/// Not `Shop` in `Shop::Order`, nor the name that a `class` defines.
fn constant_named<'a>(tree: &Tree<'a>, index: usize) -> Option<&'a str> {
    let node @ Node::Const(constant) = tree.node(index) else { return None };
    match tree.parent_node(index) {
        Some(Node::Const(_) | Node::Module(_)) => None,
        Some(Node::Class(class)) if !holds(&class.superclass, node) => None,
        _ => Some(&constant.name),
    }
}

fn magic_comments(tree: &Tree) -> Digest {
    let lines = tree.bytes[..tree.range(0).start].split(|&byte| byte == b'\n').map(String::from_utf8_lossy);
    let is_magic = |line: &str| ["frozen", "coding", "shareable"].iter().any(|word| line.contains(word));
    Digest::of(lines.filter(|line| is_magic(line)).collect::<String>())
}

fn distinct<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    std::collections::BTreeSet::from_iter(names).into_iter().map(str::to_owned).collect()
}
