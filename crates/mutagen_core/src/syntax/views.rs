//! Uniform views of nodes that the parser splits into several kinds.

use lib_ruby_parser::{Loc, Node};

use super::core_methods::Behaviour;
use super::nodes::{is, subtree};

/// A method call, with `.`, `&.` or neither.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub receiver: Option<&'a Node>,
    pub name: &'a str,
    pub arguments: &'a [Node],
    pub selector: Option<Loc>,
    pub dot: Option<Loc>,
    pub closing_parenthesis: Option<Loc>,
}

impl<'a> Call<'a> {
    pub fn of(node: &'a Node) -> Option<Self> {
        let (receiver, name, arguments, selector, dot, closing_parenthesis) = match node {
            Node::Send(it) => (it.recv.as_deref(), &it.method_name, &it.args, it.selector_l, it.dot_l, it.end_l),
            Node::CSend(it) => (Some(&*it.recv), &it.method_name, &it.args, it.selector_l, Some(it.dot_l), it.end_l),
            _ => return None,
        };
        Some(Self { receiver, name, arguments, selector, dot, closing_parenthesis })
    }

    /// The call itself, or the one that a block is given to.
    pub fn through_block(node: &'a Node) -> Option<Self> {
        Self::of(Block::of(node).map_or(node, |block| block.call))
    }

    /// This call, then the one that gives its receiver, and so on.
    pub fn chain(self) -> impl Iterator<Item = Call<'a>> {
        std::iter::successors(Some(self), |call| Self::through_block(call.receiver?))
    }

    pub fn raises(&self) -> bool {
        let is_kernel = |receiver: &Node| matches!(receiver, Node::Const(constant) if constant.name == "Kernel");
        matches!(self.name, "raise" | "fail") && self.receiver.is_none_or(is_kernel)
    }

    /// Such as `Struct.new`, whose block is the body of a class.
    pub fn builds_class(&self) -> bool {
        let Some(Node::Const(receiver)) = self.receiver else { return false };
        matches!((receiver.name.as_str(), self.name), ("Class" | "Module" | "Struct", "new") | ("Data", "define"))
    }

    /// The arguments, with each keyword argument as an item of its own.
    pub fn items(&self) -> Vec<&'a Node> {
        let spread = |argument: &'a Node| match argument {
            Node::Kwargs(keywords) => &keywords.pairs[..],
            _ => std::slice::from_ref(argument),
        };
        self.arguments.iter().flat_map(spread).collect()
    }
}

pub struct Block<'a> {
    pub call: &'a Node,
    pub body: Option<&'a Node>,
}

impl<'a> Block<'a> {
    pub fn of(node: &'a Node) -> Option<Self> {
        match node {
            Node::Block(block) => Some(Self { call: &block.call, body: block.body.as_deref() }),
            Node::Numblock(block) => Some(Self { call: &block.call, body: Some(&block.body) }),
            _ => None,
        }
    }

    /// Whether `child` is the parameters or the body of a block, and not the call that is given the block.
    pub fn encloses(parent: &Node, child: &Node) -> bool {
        Block::of(parent).is_some_and(|block| !is(block.call, child))
    }
}

pub struct Method<'a> {
    pub name: &'a str,
    pub body: Option<&'a Node>,
}

impl<'a> Method<'a> {
    pub fn of(node: &'a Node) -> Option<Self> {
        match node {
            Node::Def(method) => Some(Self { name: &method.name, body: method.body.as_deref() }),
            Node::Defs(method) => Some(Self { name: &method.name, body: method.body.as_deref() }),
            _ => None,
        }
    }
}

/// An `if`, `elsif`, `unless`, modifier or ternary.
pub struct Conditional<'a> {
    pub condition: &'a Node,
    pub if_true: Option<&'a Node>,
    pub if_false: Option<&'a Node>,
}

impl<'a> Conditional<'a> {
    pub fn of(node: &'a Node) -> Option<Self> {
        let (condition, if_true, if_false) = match node {
            Node::If(it) => (&it.cond, it.if_true.as_deref(), it.if_false.as_deref()),
            Node::IfMod(it) => (&it.cond, it.if_true.as_deref(), it.if_false.as_deref()),
            Node::IfTernary(it) => (&it.cond, Some(&*it.if_true), Some(&*it.if_false)),
            _ => return None,
        };
        Some(Self { condition, if_true, if_false })
    }

    /// Whether the condition looks as if it only asks, unlike that of `if order.save`.
    pub fn only_asks(&self) -> bool {
        let acts = |call: Call| {
            let is_question =
                call.name.ends_with('?') || call.name.starts_with(['!', '=', '+', '-', '*', '/', '%', '>']);
            let is_reader =
                call.arguments.is_empty() && !call.name.ends_with('!') && !Behaviour::Acts.describes(call.name);
            !(is_question || is_reader || matches!(call.name, "<" | "<="))
        };
        let assigns = |node: &Node| matches!(node, Node::Lvasgn(_) | Node::Ivasgn(_) | Node::IndexAsgn(_));
        !subtree(self.condition).any(|node| assigns(node) || Call::of(node).is_some_and(acts))
    }

    pub fn branches(&self) -> impl Iterator<Item = &'a Node> + use<'a> {
        self.if_true.into_iter().chain(self.if_false)
    }
}

/// An operator written between its operands.
pub struct Binary<'a> {
    pub left: &'a Node,
    pub operator: &'a str,
    pub token: Loc,
    pub right: &'a Node,
}

impl<'a> Binary<'a> {
    pub fn of(node: &'a Node, bytes: &'a [u8]) -> Option<Self> {
        let (left, token, right) = match node {
            Node::And(it) => (&*it.lhs, it.operator_l, &*it.rhs),
            Node::Or(it) => (&*it.lhs, it.operator_l, &*it.rhs),
            Node::Send(it) if it.dot_l.is_none() => (it.recv.as_deref()?, it.selector_l?, it.args.first()?),
            _ => return None,
        };
        Some(Self { left, operator: std::str::from_utf8(&bytes[token.to_range()]).ok()?, token, right })
    }
}
