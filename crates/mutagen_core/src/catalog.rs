//! Every mutant of a set of files.

use serde::{Deserialize, Serialize};

use crate::mutant::Mutant;
use crate::source::Source;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MutationSettings {
    /// Operator names, or `all`. Empty means the default set.
    pub operators: Vec<String>,
    /// Adds the `rails` operator to the default set.
    pub rails: bool,
    pub disabled_filters: Vec<String>,
    pub skip_calls: Vec<String>,
    pub skip_subjects: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct MutatedFile {
    pub source: Source,
    /// In source order.
    pub mutants: Vec<Mutant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnparsedFile {
    pub path: String,
    pub reason: String,
}

#[derive(Clone, Debug, Default)]
pub struct Catalog {
    /// Sorted by path.
    pub files: Vec<MutatedFile>,
    pub unparsed: Vec<UnparsedFile>,
}
