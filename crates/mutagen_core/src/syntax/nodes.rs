//! Small questions about one node.

use std::ops::Range;

use lib_ruby_parser::Node;

use super::children::children;

pub fn range(node: &Node) -> Range<usize> {
    node.expression().to_range()
}

pub fn covers(outer: &Range<usize>, inner: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

/// Whether they are one node, and not just equal.
pub fn is(one: &Node, other: &Node) -> bool {
    std::ptr::eq(one, other)
}

/// Whether `field` holds this very node.
pub fn holds(field: &Option<Box<Node>>, node: &Node) -> bool {
    field.as_deref().is_some_and(|held| is(held, node))
}

/// The node and everything below it.
pub fn subtree(node: &Node) -> impl Iterator<Item = &Node> {
    let mut pending = vec![node];
    std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(children(node))))
}

/// The statements of a list or of parentheses, or else the node alone.
pub fn statements(node: &Node) -> &[Node] {
    match node {
        Node::Begin(list) => &list.statements,
        _ => std::slice::from_ref(node),
    }
}

/// The expression that gives a list of statements its value.
pub fn last_expression(node: &Node) -> &Node {
    match node {
        Node::Begin(list) => list.statements.last().map_or(node, last_expression),
        Node::KwBegin(list) => list.statements.last().map_or(node, last_expression),
        _ => node,
    }
}

pub fn is_string(node: &Node) -> bool {
    matches!(node, Node::Str(_) | Node::Dstr(_) | Node::Heredoc(_))
}

pub fn symbol_name(node: &Node) -> Option<&str> {
    let Node::Sym(symbol) = node else { return None };
    symbol.name.as_str_lossy().ok()
}

/// The key of a pair, if it is a symbol.
pub fn key_of(pair: &Node) -> Option<&str> {
    if let Node::Pair(pair) = pair { symbol_name(&pair.key) } else { None }
}

pub fn value_of(pair: &Node) -> Option<&Node> {
    if let Node::Pair(pair) = pair { Some(&pair.value) } else { None }
}

pub fn without_parentheses(mut node: &Node) -> &Node {
    while let Node::Begin(begin) = node {
        let [only] = &begin.statements[..] else { break };
        node = only;
    }
    node
}

pub fn is_heredoc(node: &Node) -> bool {
    matches!(node, Node::Heredoc(_) | Node::XHeredoc(_))
}

pub fn is_method(node: &Node) -> bool {
    matches!(node, Node::Def(_) | Node::Defs(_))
}
