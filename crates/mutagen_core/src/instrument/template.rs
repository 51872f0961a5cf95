//! A template is one unit. Its probes go inside its tags, so the app's own handler still makes the Ruby of it.

use lib_ruby_parser::Node;

use super::code::{Code, Layer, Wrap};
use super::ticks;
use super::units::Unit;
use crate::digest::Digest;
use crate::syntax::Source;
use crate::syntax::leaks_state::StateLeaks;
use crate::syntax::subjects::Subjects;
use crate::syntax::template::Template;
use crate::syntax::tree::Tree;

pub fn unit(source: &Source, leaks: &StateLeaks, subjects: &Subjects) -> Unit {
    Unit {
        probe: 0,
        key: Digest::of(&source.path),
        digest: Digest::of(&source.bytes),
        name: subjects.inside(None).to_owned(),
        is_block: true,
        range: 0..source.bytes.len(),
        leaks_state: leaks.around(0),
        writes_to_self: false,
        suppliers: leaks.suppliers_of(0),
    }
}

/// The entry probe, around the first statement, and the ticks of the loops that have room for one.
pub fn wraps(tree: &Tree, template: &Template) -> Vec<Wrap> {
    let is_list = matches!(tree.node(0), Node::Begin(list) if list.begin_l.is_none());
    let statements: Vec<usize> = if is_list { tree.children(0).collect() } else { vec![0] };
    let first = statements.into_iter().map(|statement| tree.range(statement)).find(|it| template.can_enclose(it));
    let open = Code::new("(").if_armed(0, "hit", "").text("; ");
    let entry = first.map(|range| Wrap { range, layer: Layer::Entry, open, close: Code::new(")") });
    ticks::of(tree).into_iter().filter(|tick| template.is_in_one_tag(&tick.range)).chain(entry).collect()
}
