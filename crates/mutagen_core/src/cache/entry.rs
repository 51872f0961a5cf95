//! One mutant's verdict, and what it depends on.

use serde::{Deserialize, Serialize};

use crate::model::findings::Judgement;
use crate::model::footprint::Footprint;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub judgement: Judgement,
    pub dependencies: Dependencies,
    /// Its own method, and for a kill all that its tests ran and used with the mutant active. For a survivor, what
    /// they did only with the mutant active: the test map has the rest.
    #[serde(skip)]
    pub footprint: Footprint,
    /// It is in no method, so its key says nothing of the code around it.
    pub in_declaration: bool,
    pub generation: u32,
}

/// What must stay the same for a verdict to stand, besides its footprint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dependencies {
    Everything,
    /// The files of the tests that ran up to the failure.
    Kill {
        test_files: Vec<String>,
    },
    /// It has to face the tests that have gone stale, but not the others.
    Survival {
        wide: bool,
    },
    /// Only a test that has gone stale can reach it.
    Unreached,
}
