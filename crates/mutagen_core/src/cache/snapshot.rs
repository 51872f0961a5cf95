//! The state of a project, by content alone.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::model::codebase::{CodeFile, Codebase};
use crate::syntax::declarations::Declaration;
use crate::syntax::test_outline::TestOutline;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub conditions: Conditions,
    pub sources: BTreeMap<String, SourceState>,
    pub test_files: BTreeMap<String, TestOutline>,
}

/// Digests, by names that are fit to show.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// Ruby, the gems, and the settings that say which tests there are.
    pub of_tests: BTreeMap<String, Digest>,
    /// The settings that bear only on how mutants are judged.
    pub of_verdicts: BTreeMap<String, Digest>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceState {
    pub units: Vec<UnitState>,
    pub declarations: Vec<Declaration>,
}

/// Its key, its digest, and whether it is a block.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct UnitState(pub Digest, pub Digest, pub bool);

impl Snapshot {
    pub fn of(codebase: &Codebase, conditions: Conditions) -> Self {
        let state = |file: &CodeFile| SourceState {
            units: file.layout.units.iter().map(|unit| UnitState(unit.key, unit.digest, unit.is_block)).collect(),
            declarations: file.layout.declarations.clone(),
        };
        let test_files = codebase.test_files.0.iter().map(|file| (file.source.path.clone(), file.outline.clone()));
        Self {
            conditions,
            sources: codebase.files.iter().map(|file| (file.source.path.clone(), state(file))).collect(),
            test_files: test_files.collect(),
        }
    }

    /// By the numbers that they had in their `Codebase`.
    pub fn units(&self) -> impl Iterator<Item = UnitState> {
        self.sources.values().flat_map(|source| source.units.iter().copied())
    }
}

/// The names that only one has, or whose values differ.
pub fn differing<Value: PartialEq>(one: &BTreeMap<String, Value>, other: &BTreeMap<String, Value>) -> BTreeSet<String> {
    one.keys().chain(other.keys()).filter(|&name| one.get(name) != other.get(name)).cloned().collect()
}
