//! What operators see of a file, and what turns their changes into sound edits.

mod arguments;
mod change;
mod editor;
mod file;
mod markup;
mod precedence;
mod relations;
mod site;

pub(crate) use change::{Change, EditKind, Piece};
pub(crate) use editor::Editor;
pub(crate) use file::File;
pub(crate) use site::Site;
