//! The settings that the planner acts on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// Which tests face a mutant that can affect tests that never reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoadTime {
    All,
    Related,
    Skip,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RunSettings {
    /// The project's real path.
    pub root: String,
    /// The real paths of source files that are reached through a symlink.
    pub linked: HashMap<String, String>,
    /// Off, every mutant faces the whole suite.
    pub coverage: bool,
    pub load_time: Option<LoadTime>,
    pub timeout_multiplier: f64,
    pub minimum_timeout: f64,
    pub boot_timeout: f64,
    pub ignore_failing: bool,
    pub matrix: bool,
    /// Every mutant is spliced, in a fresh process, and faces the whole suite.
    pub verify: bool,
    /// The suite is a command, which loads the project's files itself.
    pub by_command: bool,
}

impl RunSettings {
    const MOST_TESTS_FOR_ALL: usize = 1000;

    pub fn faces_all_tests(&self, tests: usize) -> bool {
        self.verify
            || !self.coverage
            || match self.load_time {
                Some(LoadTime::All) => true,
                Some(LoadTime::Related) => false,
                Some(LoadTime::Skip) | None => tests <= Self::MOST_TESTS_FOR_ALL,
            }
    }

    /// A command cannot run one test again, and `verify` uses nothing that repeating would show.
    pub fn repeats_tests(&self) -> bool {
        !self.by_command && !self.verify
    }

    pub fn real_path(&self, path: &str) -> String {
        self.linked.get(path).cloned().unwrap_or_else(|| format!("{}/{path}", self.root))
    }

    pub fn relative<'path>(&self, path: &'path str) -> Option<&'path str> {
        path.strip_prefix(&self.root)?.strip_prefix('/')
    }
}
