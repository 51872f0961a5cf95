//! The one place that knows which fields of a node hold other nodes.

use lib_ruby_parser::Node;

trait Field {
    fn nodes(&self) -> &[Node];
}

impl Field for Box<Node> {
    fn nodes(&self) -> &[Node] {
        std::slice::from_ref(self)
    }
}

impl Field for Option<Box<Node>> {
    fn nodes(&self) -> &[Node] {
        self.as_ref().map_or(&[], Field::nodes)
    }
}

impl Field for Vec<Node> {
    fn nodes(&self) -> &[Node] {
        self
    }
}

macro_rules! nodes_in_fields {
    ($node:expr; $($($kind:ident)|+ => $fields:tt,)+) => {
        match $node {
            $($(Node::$kind(inner) => nodes_in_fields!(@of inner $fields),)+)+
            _ => Vec::new(),
        }
    };
    (@of $inner:ident [$($field:ident),+]) => {{
        let mut nodes = Vec::new();
        $(nodes.extend($inner.$field.nodes());)+
        nodes
    }};
}

/// The direct children, in source order.
pub fn children(node: &Node) -> Vec<&Node> {
    let mut children: Vec<&Node> = nodes_in_fields! { node;
        Alias => [to, from],
        And | Masgn | MatchAlt | Or => [lhs, rhs],
        AndAsgn | OpAsgn | OrAsgn => [recv, value],
        Args | Break | Next | Procarg0 | Return | Super | Yield => [args],
        Array | ArrayPattern | ArrayPatternWithTail | FindPattern | HashPattern => [elements],
        Begin | KwBegin => [statements],
        Block => [call, args, body],
        BlockPass | Cvasgn | Defined | Gvasgn | Ivasgn | Kwsplat | Lvasgn | Splat => [value],
        CSend | Send => [recv, args],
        Case => [expr, when_bodies, else_body],
        CaseMatch => [expr, in_bodies, else_body],
        Casgn => [scope, value],
        Class => [name, superclass, body],
        Const => [scope],
        ConstPattern => [const_, pattern],
        Def => [args, body],
        Defs => [definee, args, body],
        Dstr | Dsym | Heredoc | XHeredoc | Xstr => [parts],
        EFlipFlop | Erange | IFlipFlop | Irange => [left, right],
        Ensure => [body, ensure],
        For => [iterator, iteratee, body],
        Hash | Kwargs => [pairs],
        If | IfMod | IfTernary => [cond, if_true, if_false],
        IfGuard | UnlessGuard => [cond],
        InPattern => [pattern, guard, body],
        Index => [recv, indexes],
        IndexAsgn => [recv, indexes, value],
        Kwoptarg | Optarg => [default],
        MatchAs => [value, as_],
        MatchCurrentLine => [re],
        MatchPattern | MatchPatternP => [value, pattern],
        MatchRest => [name],
        MatchWithLvasgn => [re, value],
        Mlhs => [items],
        Module => [name, body],
        Numblock => [call, body],
        Pair => [key, value],
        Pin => [var],
        Postexe | Preexe => [body],
        Regexp => [parts, options],
        Rescue => [body, rescue_bodies, else_],
        RescueBody => [exc_list, exc_var, body],
        SClass => [expr, body],
        Undef => [names],
        Until | UntilPost | While | WhilePost => [cond, body],
        When => [patterns, body],
    };
    children.sort_by_key(|child| child.expression().begin);
    children
}
