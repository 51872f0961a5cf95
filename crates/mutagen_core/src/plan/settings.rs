//! The settings that the planner acts on.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

/// A suite that takes less gains nothing by any shortcut, and no job waits long for another in it.
pub const QUICK_SUITE_SECONDS: f64 = 3.0;
/// A suite with more tests is large.
pub const MOST_TESTS_FOR_ALL: usize = 1000;

/// Some of the tests of one file.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TestChoice {
    pub path: String,
    /// The tests on these lines count. Where there is none, all those of the group around them do.
    pub lines: Vec<(usize, usize)>,
    /// Code went from after each of these lines. The test that it went from counts, or those of a helper's group.
    pub gaps: Vec<usize>,
    /// All the code that went.
    pub removed: String,
    /// The file has been traced as it was before, so the map's memory of deleted tests is not needed.
    pub former_is_traced: bool,
    /// The lines were rewritten, not cut, so their tests may only be following a change to the sources.
    pub is_rewritten: bool,
    /// That change: first and last lines, by source.
    pub changed_code: HashMap<String, Vec<(usize, usize)>>,
}

/// Which tests face a mutant that can affect tests that never reach it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoadTime {
    All,
    Related,
    Skip,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Purpose {
    Run,
    /// There are no mutants, and the test map is brought up to date.
    Trace,
    /// As a quick run, whatever the cache says.
    Rerun,
    /// There are no mutants. The named tests are traced, unless the map has them.
    Reach,
    /// There are no mutants. The named tests are those of before a change, so they may well fail, or not load.
    Former,
    /// The mutants face only the named tests, and those that these do not kill stay unjudged.
    Retry,
}

#[derive(Clone, Debug, Deserialize)]
pub struct RunSettings {
    pub purpose: Purpose,
    /// The test files that the suite is made of, and those of them to try first.
    pub suite_files: Vec<String>,
    pub likely_files: Vec<String>,
    #[serde(default)]
    pub named_tests: Vec<TestChoice>,
    pub quick: bool,
    /// The controller keeps to it. The planner only puts the cheap mutants first.
    pub time_limit: Option<f64>,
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
    /// The suite is a command, which loads the project's files itself.
    pub by_command: bool,
}

impl RunSettings {
    /// A survivor need face only the likely tests.
    pub fn is_quick(&self) -> bool {
        self.purpose == Purpose::Rerun || (self.quick && self.purpose == Purpose::Run)
    }

    pub fn runs_only_named_tests(&self) -> bool {
        matches!(self.purpose, Purpose::Reach | Purpose::Former | Purpose::Retry)
    }

    /// Whatever comes of the named tests, no round of the whole suite follows.
    pub fn has_one_round(&self) -> bool {
        matches!(self.purpose, Purpose::Former | Purpose::Retry)
    }

    pub fn faces_all_tests(&self, tests: usize) -> bool {
        !self.coverage
            || match self.load_time {
                Some(LoadTime::All) => true,
                Some(LoadTime::Related) => false,
                Some(LoadTime::Skip) | None => tests <= MOST_TESTS_FOR_ALL,
            }
    }

    /// A command cannot run one test again.
    pub fn repeats_tests(&self) -> bool {
        !self.by_command
    }

    pub fn real_path(&self, path: &str) -> String {
        self.linked.get(path).cloned().unwrap_or_else(|| format!("{}/{path}", self.root))
    }

    pub fn relative<'path>(&self, path: &'path str) -> Option<&'path str> {
        path.strip_prefix(&self.root)?.strip_prefix('/')
    }
}
