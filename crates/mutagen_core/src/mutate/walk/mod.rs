//! The one walk that shows every node to the operators, and what turns their changes into sound edits.

mod change;
mod editor;
mod landmarks;
mod precedence;
mod site;
mod subject;
mod swap;
pub(crate) mod syntax;

use lib_ruby_parser::Node;

pub(crate) use change::{Change, Piece};
pub(crate) use editor::Editor;
pub(crate) use site::Site;

use crate::syntax::{Source, children};
use subject::Subject;

pub(crate) fn each_site(source: &Source, root: &Node, visit: &mut impl FnMut(&Site)) {
    descend(&Site { node: root, parent: None, source, subject: &Subject::main() }, visit);
}

fn descend(site: &Site, visit: &mut impl FnMut(&Site)) {
    visit(site);
    let inner_subject = site.subject.inside(site);
    let subject = inner_subject.as_ref().unwrap_or(site.subject);
    for node in children(site.node) {
        descend(&Site { node, parent: Some(site), source: site.source, subject }, visit);
    }
}
