use std::collections::HashSet;
use std::ops::Range;

use lib_ruby_parser::Node;
use lib_ruby_parser::nodes::{RescueBody, When};

use super::operator::{Availability, Operator};
use crate::mutate::walk::{Change, EditKind, Piece, Site};
use crate::syntax::nodes::{last_expression, range, subtree};
use crate::syntax::stances::has_clauses;
use crate::syntax::views::Conditional;

pub const OPERATOR: Operator = Operator {
    name: "branch",
    summary: "The branches of `if` and `else` swap; a `when`, `in` or `rescue` arm is deleted; a pattern guard becomes `true` and `false`",
    availability: Availability::Default,
    examples: &[("vip? ? low : high", "vip? ? high : low"), ("parse(text) rescue nil", "parse(text)")],
    changes,
};

fn changes(site: Site) -> Vec<Change> {
    let change = match (site.node, site.parent_node()) {
        (_, Some(Node::IfGuard(_) | Node::UnlessGuard(_))) => return vec![site.replace("true"), site.replace("false")],
        (Node::When(arm), _) => remove_when(site, arm),
        (Node::InPattern(_), Some(Node::CaseMatch(case))) if case.in_bodies.len() > 1 => Some(remove_arm(site)),
        (Node::RescueBody(arm), _) => remove_rescue(site, arm),
        _ => swap_branches(site),
    };
    change.into_iter().collect()
}

/// An arm's range leaves out a `then` with nothing after it.
fn remove_arm(site: Site) -> Change {
    let own = site.range();
    let rest = &site.source.bytes[own.end..];
    let then = rest.trim_ascii_start().strip_prefix(b"then").map_or(0, |after| rest.len() - after.len());
    let description = format!("removed the arm `{}`", site.excerpt(own.clone()));
    site.remove_part(own.start..own.end + then).described(description).of_kind(EditKind::RemoveArm)
}

/// A `case` needs one arm to parse.
fn remove_when(site: Site, arm: &When) -> Option<Change> {
    let Node::Case(case) = site.parent_node()? else { return None };
    let never = if case.expr.is_some() { "->(_) { false }" } else { "false" };
    (case.when_bodies.len() > 1).then(|| match &arm.patterns[..] {
        [pattern] if !matches!(pattern, Node::Splat(_)) => remove_arm(site).acting_as(pattern, never),
        _ => remove_arm(site),
    })
}

fn remove_rescue(site: Site, arm: &RescueBody) -> Option<Change> {
    let Node::Rescue(rescue) = site.parent_node()? else { return None };
    let mut change = remove_arm(site);
    if rescue.rescue_bodies.len() == 1 {
        if let Some(guarded) = &rescue.body {
            // `x = begin return end` is a void value expression.
            if is_jump(guarded) && is_used_as_value(site.parent()?) {
                return None;
            }
            let gap = guarded.expression().end..change.range.start;
            if site.source.bytes[gap.clone()].iter().all(|&byte| byte == b' ') {
                change.range.start = gap.start;
            }
        }
        // `else` needs a `rescue`. Without the keyword, its statements simply follow the others.
        change.range.end = rescue.else_l.map_or(change.range.end, |keyword| keyword.end);
    }
    let is_last = site.is(rescue.rescue_bodies.last()?);
    let sets_state = arm.exc_var.as_deref().is_some_and(|target| !matches!(target, Node::Lvasgn(_)));
    Some(match (arm.body.as_deref(), arm.exc_list.as_deref()) {
        (Some(handler), _) if is_last && !sets_state => change.acting_as(handler, "::Kernel.raise"),
        (_, Some(Node::Array(list))) if matches!(list.elements[..], [Node::Const(_)]) => {
            change.acting_as(&list.elements[0], "::Module.new")
        }
        _ => change,
    })
}

fn is_jump(node: &Node) -> bool {
    match last_expression(node) {
        Node::Return(_) | Node::Break(_) | Node::Next(_) | Node::Redo(_) | Node::Retry(_) => true,
        other => Conditional::of(other).is_some_and(|it| it.branches().filter(|branch| is_jump(branch)).count() == 2),
    }
}

fn is_used_as_value(rescue: Site) -> bool {
    let mut around = rescue.outwards().skip_while(|site| has_clauses(site.node));
    !rescue.is_statement()
        || around.next().is_some_and(|site| matches!(site.node, Node::KwBegin(_)) && !site.is_statement())
}

fn swap_branches(site: Site) -> Option<Change> {
    site.condition_of()?;
    let mut branches = site.parent()?.children().filter(|child| !child.is(site.node));
    let (first, second) = (branches.next()?, branches.next()?);
    if second.is_elsif() || ends_before_heredoc_body(first) || ends_before_heredoc_body(second) {
        return None;
    }
    let (first, second) = (first.node, second.node);
    let mut pieces = vec![Piece::Copy(range(second)), Piece::Copy(range(first).end..range(second).start)];
    if matches!(site.parent_node()?, Node::IfTernary(_)) && !is_spaced(site, range(first).end..range(second).start) {
        // `a ? b :c` would pass a symbol to `b`.
        pieces = vec![Piece::Text(" "), Piece::Copy(range(second)), Piece::Text(" : ")];
    }
    pieces.push(Piece::Copy(range(first)));
    let description = format!("swapped the branches of `{}`", site.excerpt(site.range()));
    let change = Change::new(range(first).start..range(second).end, pieces, description);
    if reads_variable_of(first, second) || reads_variable_of(second, first) {
        return Some(change.unswappable());
    }
    let inverted = vec![Piece::Text("("), Piece::Copy(site.range()), Piece::Text(") ? false : true")];
    Some(change.acting_as_pieces(site.node, inverted))
}

fn is_spaced(site: Site, gap: Range<usize>) -> bool {
    let gap = &site.source.bytes[gap];
    [gap.first(), gap.last()].iter().flatten().all(|byte| byte.is_ascii_whitespace())
}

fn ends_before_heredoc_body(branch: Site) -> bool {
    branch.file.heredocs.trailing(&branch.file.tree.subtree(branch.index), &branch.range()).next().is_some()
}

/// Whether a name is a variable depends on an assignment coming before it, and the swap changes that order.
fn reads_variable_of(reader: &Node, writer: &Node) -> bool {
    fn assigned(branch: &Node) -> HashSet<&str> {
        subtree(branch).filter_map(|node| if let Node::Lvasgn(it) = node { Some(&*it.name) } else { None }).collect()
    }
    let (theirs, own) = (assigned(writer), assigned(reader));
    subtree(reader).any(|node| match node {
        Node::Lvar(read) => theirs.contains(&*read.name) && !own.contains(&*read.name),
        Node::Send(call) => call.recv.is_none() && theirs.contains(&*call.method_name),
        _ => false,
    })
}
