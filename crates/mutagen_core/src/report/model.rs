//! The saved report: the mutation-testing-report-schema, with Mutagen's own data under `mutagen` keys.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::run_info::RunInfo;
use crate::digest::Digest;
use crate::model::findings::Status;
use crate::model::observation::Observation;
use crate::mutate::catalog::UnparsedFile;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub schema_version: String,
    pub mutagen: RunData,
    pub framework: Framework,
    pub thresholds: Thresholds,
    pub performance: Performance,
    /// Only the files that have a selected mutant.
    pub files: BTreeMap<String, FileReport>,
    pub test_files: BTreeMap<String, TestFile>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct RunData {
    pub format_version: u32,
    pub run: RunInfo,
    /// Some mutant is still `Pending`.
    pub partial: bool,
    /// It is the time limit that left them so, and the gate applies to the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub out_of_time: bool,
    /// Every file that was parsed, so that shards can be compared even where they share no file.
    pub sources: BTreeMap<String, Digest>,
    /// Identifies the baseline whose survivors are marked as accepted.
    pub baseline: Option<Digest>,
    pub unparsed: Vec<UnparsedFile>,
    pub notices: Vec<String>,
    pub set_aside: Vec<SetAside>,
    /// How many verdicts came from the cache.
    pub reused: usize,
}

/// A test whose failures did not count.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SetAside {
    pub test: Digest,
    pub reason: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Framework {
    pub name: String,
    pub version: String,
}

/// The scores at which viewers change colour.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    pub high: u8,
    pub low: u8,
}

/// In milliseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Performance {
    pub setup: u64,
    pub initial_run: u64,
    pub mutation: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FileReport {
    pub language: String,
    pub source: String,
    pub mutants: Vec<MutantReport>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MutantReport {
    pub id: String,
    #[serde(rename = "mutatorName")]
    pub operator: String,
    pub description: String,
    pub location: Location,
    pub replacement: String,
    pub status: Status,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status_reason: Option<String>,
    /// Nearest first, and cut off: `mutagen.reaching_tests` has the full count.
    #[serde(default)]
    pub covered_by: Vec<Digest>,
    #[serde(default)]
    pub killed_by: Vec<Digest>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests_completed: u32,
    /// In milliseconds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub duration: u64,
    #[serde(default, rename = "static", skip_serializing_if = "is_default")]
    pub load_time: bool,
    pub mutagen: MutantData,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MutantData {
    pub subject: String,
    /// What a baseline knows it by after a message in its code is reworded.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wordless_id: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub reaching_tests: u32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub observation: Option<Observation>,
    /// The expression that the observation is about, where that is not the mutant's own location.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expression: Option<Location>,
    /// The baseline lists it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub accepted: bool,
    /// It was missed, but its operator or its kind of file is newer than the baseline.
    #[serde(default, skip_serializing_if = "is_default")]
    pub newer_than_baseline: bool,
}

/// `end` is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Location {
    pub start: Position,
    pub end: Position,
}

/// Both count from 1, and columns are UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestFile {
    pub tests: Vec<TestReport>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestReport {
    pub location: TestLocation,
    pub name: String,
    pub id: Digest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TestLocation {
    pub start: Position,
}

impl MutantReport {
    /// No test noticed it, whether or not one ran it.
    pub fn undetected(&self) -> bool {
        matches!(self.status, Status::Survived | Status::NoCoverage)
    }

    /// Whether its verdict counts in the gate.
    pub fn is_gated(&self) -> bool {
        !self.mutagen.accepted && !self.mutagen.newer_than_baseline
    }
}

impl Report {
    /// Gives every list one order, so that a report does not depend on how its run was split or scheduled.
    pub(super) fn normalize(&mut self) {
        for file in self.files.values_mut() {
            file.mutants.sort_by(|a, b| (a.location, &a.replacement, &a.id).cmp(&(b.location, &b.replacement, &b.id)));
        }
        for file in self.test_files.values_mut() {
            sort_distinct(&mut file.tests);
        }
        sort_distinct(&mut self.mutagen.notices);
        sort_distinct(&mut self.mutagen.set_aside);
        let mut mutants = self.files.values().flat_map(|file| &file.mutants);
        self.mutagen.partial = mutants.any(|mutant| mutant.status == Status::Pending);
    }
}

fn sort_distinct<Item: Ord>(items: &mut Vec<Item>) {
    items.sort();
    items.dedup();
}

fn is_default<Value: Default + PartialEq>(value: &Value) -> bool {
    *value == Value::default()
}
