//! What a run found out: the engine's output and the report's input.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::observation::Observation;
use crate::digest::Digest;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Status {
    Killed,
    Timeout,
    Survived,
    NoCoverage,
    RuntimeError,
    Ignored,
    #[default]
    Pending,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// Agrees across shards and machines.
    pub id: Digest,
    pub name: String,
    /// Relative to the project.
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Judgement {
    pub status: Status,
    /// The failure, the limit that was passed, the error, or what a survivor faced.
    pub reason: Option<String>,
    /// Tests that reach the mutant, nearest first, cut off but for `--matrix`.
    pub covered_by: Vec<Digest>,
    /// How many there are in all.
    pub reaching_tests: u32,
    /// One test, or with `--matrix` every one that fails.
    pub killed_by: Vec<Digest>,
    pub tests_completed: u32,
    pub duration_ms: f64,
    /// Its code ran while the project was loading.
    pub load_time: bool,
    pub observation: Option<Observation>,
}

#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub tests: Vec<Test>,
    /// By mutant id. A selected mutant that is missing here was not judged, so the report is partial.
    pub judgements: HashMap<String, Judgement>,
    /// Tests whose failures did not count, each with why.
    pub set_aside: Vec<(Digest, String)>,
    /// Ways in which the verdicts may differ from the plain suite's, as sentences.
    pub notices: Vec<String>,
    /// How many verdicts came from the cache.
    pub reused: usize,
    pub timings: Timings,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Timings {
    pub setup_ms: f64,
    pub trace_ms: f64,
    pub judge_ms: f64,
}
