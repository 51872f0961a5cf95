//! Reads what a worker's process wrote down (`lib/mutagen/worker/journal.rb`).

use std::collections::HashSet;

use serde::Deserialize;

use super::codebase::Probe;
use super::order::TestId;
use crate::model::observation::Inputs;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Failure {
    pub message: String,
    /// The project's own, innermost first, as `file:line`.
    pub frames: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct SuiteListing {
    pub tests: Vec<ListedTest>,
    /// The plain suite's order differs from run to run.
    pub shuffled: bool,
    /// A filter that cuts the suite down, such as a stray `focus` tag.
    pub filter: Option<String>,
    /// Tests that need a browser, and were left out.
    pub browser_tests: usize,
    /// Folders that hold Ruby's and the gems' code.
    pub libraries: Vec<String>,
}

#[derive(Debug, Deserialize)]
pub struct ListedTest {
    pub key: String,
    pub name: String,
    /// Where it is written, and then any other file that defines it.
    pub files: Vec<String>,
    pub line: u32,
}

/// One test's turn.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Turn {
    /// `None` for a test that only the mutant defines.
    pub test: Option<TestId>,
    pub finished: bool,
    pub seconds: f64,
    pub failure: Option<Failure>,
    pub probes: Vec<Probe>,
    /// Parallel to `probes`.
    pub inputs: Vec<Inputs>,
    pub turns: u64,
    pub classes: Vec<String>,
    /// Reached in its forks and spawned Rubies.
    pub elsewhere: Vec<Probe>,
    pub repeat: Option<Repeat>,
}

#[derive(Debug, Deserialize)]
pub struct Repeat {
    pub seconds: f64,
    /// Probes whose count differed from the first run's.
    pub changed: Vec<Probe>,
}

/// What the context hooks around some tests did.
#[derive(Debug, Deserialize)]
pub struct Hooks {
    pub tests: Vec<TestId>,
    pub probes: Vec<Probe>,
    pub seconds: f64,
    pub turns: u64,
}

/// What ran outside tests: loading, suite hooks, warm-up.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub probes: Vec<Probe>,
    pub loaded: Vec<String>,
    pub turns: u64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Closing {
    pub probes: Vec<Probe>,
    pub operands: Vec<(Probe, String, String)>,
    pub loaded: Vec<String>,
    pub failure: Option<Failure>,
    pub turns: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Suite(SuiteListing),
    Setup(Setup),
    Started { test: Option<TestId> },
    Finished(Turn),
    FailedAgain {},
    PassedAgain {},
    Repeating {},
    Repeated(Repeat),
    Hooks(Hooks),
    HookFailed { failure: Failure },
    Elsewhere { probe: Probe },
    InEffect {},
    Reshaped {},
    Done(Closing),
    Abandoned(Closing),
    Runaway(Closing),
}

#[derive(Debug, Default)]
pub struct Journal {
    pub suite: Option<SuiteListing>,
    pub setups: Vec<Setup>,
    pub turns: Vec<Turn>,
    pub hooks: Vec<Hooks>,
    /// Reached by other processes while no test ran.
    pub elsewhere: Vec<Probe>,
    /// The switched site was reached, or the spliced file was loaded.
    pub in_effect: bool,
    /// How it went if the test that failed was run once more.
    pub failed_again: Option<bool>,
    /// The mutant changed which tests exist.
    pub reshaped: bool,
    /// Every test that it meant to run had its turn.
    pub done: Option<Closing>,
    /// An exception escaped the framework, or loading failed.
    pub abandoned: Option<Closing>,
    /// A loop passed its budget.
    pub runaway: Option<Closing>,
    in_test: bool,
    elsewhere_in_repeat: Option<HashSet<Probe>>,
}

impl Journal {
    /// A line that a kill cut short is passed over.
    pub fn read(bytes: &[u8]) -> Self {
        let mut journal = Self::default();
        for event in bytes.split(|&byte| byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok()) {
            journal.add(event);
        }
        journal
    }

    pub fn probes_outside_tests(&self) -> impl Iterator<Item = &Probe> {
        let closings = [&self.done, &self.abandoned, &self.runaway].into_iter().flatten();
        let loading = self.setups.iter().flat_map(|setup| &setup.probes);
        closings.flat_map(|closing| &closing.probes).chain(loading).chain(&self.elsewhere)
    }

    fn add(&mut self, event: Event) {
        match (event, self.turns.last_mut()) {
            (Event::Suite(listing), _) => self.suite = Some(listing),
            (Event::Setup(setup), _) => self.setups.push(setup),
            (Event::Started { test }, _) => {
                self.in_test = true;
                self.turns.push(Turn { test, ..Turn::default() });
            }
            (Event::Finished(result), Some(turn)) => {
                self.in_test = false;
                let failure = turn.failure.take().or(result.failure.clone());
                let elsewhere = std::mem::take(&mut turn.elsewhere);
                *turn = Turn { test: turn.test, finished: true, failure, elsewhere, ..result };
            }
            (Event::FailedAgain {}, _) => self.failed_again = Some(true),
            (Event::PassedAgain {}, _) => self.failed_again = Some(false),
            (Event::Repeating {}, _) => self.elsewhere_in_repeat = Some(HashSet::new()),
            (Event::Repeated(mut repeat), Some(turn)) => {
                let again = self.elsewhere_in_repeat.take().unwrap_or_default();
                repeat.changed.extend(turn.elsewhere.iter().filter(|probe| !again.contains(probe)));
                turn.repeat = Some(repeat);
            }
            (Event::Hooks(mut hooks), _) => {
                hooks.probes.append(&mut self.elsewhere);
                self.hooks.push(hooks);
            }
            (Event::HookFailed { failure }, Some(turn)) => _ = turn.failure.get_or_insert(failure),
            (Event::HookFailed { failure }, None) => {
                self.abandoned = Some(Closing { failure: Some(failure), ..Closing::default() });
            }
            (Event::Elsewhere { probe }, Some(turn)) if self.in_test => turn.elsewhere.push(probe),
            (Event::Elsewhere { probe }, _) => match &mut self.elsewhere_in_repeat {
                Some(probes) => _ = probes.insert(probe),
                None => self.elsewhere.push(probe),
            },
            (Event::InEffect {}, _) => self.in_effect = true,
            (Event::Reshaped {}, _) => self.reshaped = true,
            (Event::Done(closing), _) => self.done = Some(closing),
            (Event::Abandoned(closing), _) => self.abandoned = Some(closing),
            (Event::Runaway(closing), _) => self.runaway = Some(closing),
            (Event::Finished(_) | Event::Repeated(_), None) => {}
        }
    }
}

impl Turn {
    pub fn reached(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().chain(&self.elsewhere)
    }

    pub fn passed(&self) -> bool {
        self.finished && self.failure.is_none()
    }
}
