use lib_ruby_parser::Node;

use super::{Candidate, Filter};
use crate::walk::syntax::{Call, subtree};
use crate::walk::{Fact, Site};

pub const FILTER: Filter = Filter {
    name: "whole_match",
    summary: "Reading the whole match in place of a group that spans the whole regexp",
    examples: &[("id =~ /\\A(\\d+)\\z/ && Regexp.last_match(1)", "id =~ /\\A(\\d+)\\z/ && Regexp.last_match(0)")],
    applies,
};

const OPENING_ANCHORS: &[&[u8]] = &[b"\\A", b"^", b"\\b"];
const CLOSING_ANCHORS: &[&[u8]] = &[b"", b"\\z", b"\\Z", b"$", b"\\b"];

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    candidate.operator == "literal"
        && site.text(site.node) == b"1"
        && site.parent.and_then(regexp_read_by).and_then(|it| source_of(site, it)).is_some_and(is_one_group)
}

/// The regexp behind `text[regexp, 1]`, or behind `Regexp.last_match(1)` right after a test of it.
fn regexp_read_by<'a>(reader: &Site<'a>) -> Option<&'a Node> {
    if let Node::Index(slice) = reader.node {
        return slice.indexes.first();
    }
    reader.call().filter(|call| call.name == "last_match")?;
    let may_match = |node: &Node| Call::of(node).is_some() || matches!(node, Node::Index(_) | Node::When(_));
    let mut fresh = reader.facts().into_iter().filter(|fact| !reader.code_since(fact).any(may_match));
    fresh.find_map(|fact| match fact {
        Fact::Matched { pattern, .. } => Some(pattern),
        Fact::Tested { condition, outcome } => {
            Call::of(condition).filter(|test| test.name == "=~" && outcome)?.arguments.first()
        }
    })
}

/// The text between the slashes of a literal, or of the file's only constant of that name.
fn source_of<'a>(site: &Site<'a>, regexp: &Node) -> Option<&'a [u8]> {
    let literal = match regexp {
        Node::Const(constant) if constant.scope.is_none() => {
            let mut values = subtree(site.root().node).filter_map(|node| match node {
                Node::Casgn(definition) if definition.name == constant.name => definition.value.as_deref(),
                _ => None,
            });
            let value = values.next().filter(|_| values.next().is_none())?;
            Call::of(value).filter(|call| call.name == "freeze").and_then(|call| call.receiver).unwrap_or(value)
        }
        other => other,
    };
    let Node::Regexp(literal) = literal else { return None };
    Some(&site.source.bytes[literal.begin_l.end..literal.end_l.begin])
}

fn is_one_group(regexp: &[u8]) -> bool {
    let group = OPENING_ANCHORS.iter().find_map(|anchor| regexp.strip_prefix(*anchor)).unwrap_or(regexp);
    group.starts_with(b"(")
        && !group.starts_with(b"(?")
        && after_group(group).is_some_and(|it| CLOSING_ANCHORS.contains(&it))
}

fn after_group(group: &[u8]) -> Option<&[u8]> {
    let (mut groups, mut classes) = (0, 0);
    let mut rest = group.iter();
    loop {
        match rest.next()? {
            b'\\' => _ = rest.next(),
            b'[' => classes += 1,
            b']' if classes > 0 => classes -= 1,
            b'(' if classes == 0 => groups += 1,
            b')' if classes == 0 && groups == 1 => return Some(rest.as_slice()),
            b')' if classes == 0 => groups -= 1,
            _ => {}
        }
    }
}
