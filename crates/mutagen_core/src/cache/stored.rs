//! The cache's two files: one JSON document, and a log of the verdicts reached since it was written.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use super::snapshot::Snapshot;
use crate::digest::Digest;
use crate::model::codebase::MethodId;
use crate::model::findings::Judgement;
use crate::model::trace::{PastKillers, TracedTest};

pub const FORMAT_VERSION: u32 = 1;

/// What must stay the same for a verdict to stand, besides the mutant's own method and `Snapshot::shared`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Dependencies {
    Everything,
    /// The tests that ran up to the failure, and the methods that they ran with the mutant active.
    Kill {
        methods: Vec<MethodId>,
        test_files: Vec<String>,
    },
    /// The methods that ran only with the mutant active. A change to a test, or to a method in its trace, means that
    /// the mutant has to face that test again, but not the others.
    Survival {
        detours: Vec<MethodId>,
        wide: bool,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub judgement: Judgement,
    pub method: Option<MethodId>,
    pub dependencies: Dependencies,
    pub generation: u32,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Stored {
    pub mutagen_cache: u32,
    /// Goes up whenever the project has changed.
    pub generation: u32,
    pub snapshot: Snapshot,
    /// Relative to the project.
    pub outside_files: Vec<String>,
    /// Methods that can affect tests that never run them.
    #[serde(rename = "far_reaching")]
    pub leaking_methods: BTreeSet<MethodId>,
    pub tests: Vec<TracedTest>,
    pub set_aside: Vec<(Digest, String)>,
    pub notices: Vec<String>,
    pub entries: HashMap<Digest, Entry>,
    pub killers: PastKillers,
}

/// A line of the log. An entry of `None` takes a verdict back.
#[derive(Serialize, Deserialize)]
struct Logged {
    /// Of the document that it adds to; another run may have replaced that.
    state: Digest,
    key: Digest,
    entry: Option<Entry>,
}

impl Stored {
    /// `Err` says why there is nothing to go on.
    pub fn read(document: &[u8], log: &[u8]) -> Result<Self, &'static str> {
        if document.is_empty() {
            return Err("there is no cache yet");
        }
        let mut stored = serde_json::from_slice::<Self>(document)
            .ok()
            .filter(|stored| stored.mutagen_cache == FORMAT_VERSION)
            .ok_or("the cache is damaged or from a newer Mutagen")?;
        let state = stored.state();
        let lines = log.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice::<Logged>(line).ok());
        for line in lines.filter(|line| line.state == state) {
            match line.entry {
                Some(entry) => stored.entries.insert(line.key, entry),
                None => stored.entries.remove(&line.key),
            };
        }
        Ok(stored)
    }

    pub fn state(&self) -> Digest {
        Digest::of(serde_json::to_vec(&(self.generation, &self.snapshot)).expect("digests serialise"))
    }
}

pub fn log_line(state: Digest, key: Digest, entry: Option<Entry>) -> Vec<u8> {
    let mut line = serde_json::to_vec(&Logged { state, key, entry }).expect("an entry serialises");
    line.push(b'\n');
    line
}
