//! What each operator states about itself.

use crate::mutate::walk::{Change, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Availability {
    Default,
    DefaultInRails,
    OptIn,
}

pub struct Operator {
    pub name: &'static str,
    /// One sentence of Markdown.
    pub summary: &'static str,
    pub availability: Availability,
    /// Code, and one of its mutants.
    pub examples: &'static [(&'static str, &'static str)],
    pub(crate) changes: fn(Site) -> Vec<Change>,
}
