//! How a run was asked for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::mutate::selection::{Sample, Shard};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct RunInfo {
    /// Everything that decides which mutants there are and how they are judged. Shards must agree on it.
    pub settings: BTreeMap<String, serde_json::Value>,
    pub shard: Option<Shard>,
    pub sample: Option<Sample>,
    /// Phrases such as "only lines changed since main", for all but the shard and the sample.
    pub narrowed: Vec<String>,
    /// Sentences about the parts of a change that have no mutant.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unexamined: Vec<String>,
    pub scope: Scope,
    /// The project's folder within its git repository.
    pub prefix: String,
    /// Every reaching test was run, so `killedBy` is complete.
    pub matrix: bool,
    pub gate: Gate,
}

impl RunInfo {
    /// Survivors faced only some of the tests that might kill them.
    pub fn quick(&self) -> bool {
        self.settings.get("quick").is_some_and(|value| value == true)
    }
}

/// What the run looked at in full, before any sample or shard. There, a mutant that it lacks no longer exists.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Scope {
    Project,
    Files,
    #[default]
    Mutants,
}

/// What a run needs in order to pass.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Gate {
    pub fail_under: f64,
    pub score: GatedScore,
    /// How many missed mutants it allows, besides those that the baseline accepts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_survivors: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum GatedScore {
    #[default]
    All,
    Covered,
}

impl Default for Gate {
    fn default() -> Self {
        Self { fail_under: 80.0, score: GatedScore::All, max_survivors: None }
    }
}
