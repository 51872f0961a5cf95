//! A parsed file, with all that is worked out once for the whole of it.

use std::cell::OnceCell;

use crate::mutate::vocabulary::Vocabulary;
use crate::syntax::Source;
use crate::syntax::heredocs::Heredocs;
use crate::syntax::instance_variables::InstanceVariables;
use crate::syntax::locals::Locals;
use crate::syntax::stances::Stances;
use crate::syntax::subjects::Subjects;
use crate::syntax::tree::Tree;

pub struct File<'a> {
    pub source: &'a Source,
    pub tree: &'a Tree<'a>,
    pub vocabulary: &'a Vocabulary,
    pub heredocs: Heredocs,
    pub locals: Locals<'a>,
    pub stances: Stances<'a>,
    pub subjects: Subjects,
    instance_variables: OnceCell<InstanceVariables>,
}

impl<'a> File<'a> {
    pub fn new(source: &'a Source, tree: &'a Tree<'a>, vocabulary: &'a Vocabulary) -> Self {
        Self {
            source,
            tree,
            vocabulary,
            heredocs: Heredocs::of(tree),
            locals: Locals::of(tree),
            stances: Stances::of(tree),
            subjects: Subjects::of(source, tree),
            instance_variables: OnceCell::new(),
        }
    }

    pub fn instance_variables(&self) -> &InstanceVariables {
        self.instance_variables.get_or_init(|| InstanceVariables::of(self.tree))
    }
}
