//! Reads what a worker's process wrote down (`lib/mutagen/worker/journal.rb`).

use std::collections::HashSet;

use serde::Deserialize;

use crate::model::codebase::Probe;
use crate::model::observation::Inputs;
use crate::model::trace::TestId;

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

/// One test's run.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct TestRun {
    /// `None` for a test that only the mutant defines.
    pub test: Option<TestId>,
    pub finished: bool,
    pub seconds: f64,
    pub failure: Option<Failure>,
    pub probes: Vec<Probe>,
    /// Parallel to `probes`.
    pub inputs: Vec<Inputs>,
    pub iterations: u64,
    /// Names such as `file:config/rates.yml`, from it and from the processes that it started.
    pub uses: Vec<String>,
    /// Reached in its forks and spawned Rubies.
    pub elsewhere: Vec<Probe>,
    pub repeat: Option<Repeat>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Repeat {
    pub uses: Vec<String>,
    pub seconds: f64,
    /// Probes whose count differed from the first run's.
    pub changed: Vec<Probe>,
}

/// What the context hooks around some tests did.
#[derive(Debug, Deserialize)]
pub struct Hooks {
    pub uses: Vec<String>,
    pub tests: Vec<TestId>,
    pub probes: Vec<Probe>,
    pub seconds: f64,
    pub iterations: u64,
}

/// What ran outside tests: loading, suite hooks, warm-up.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Setup {
    pub uses: Vec<String>,
    pub probes: Vec<Probe>,
    pub loaded: Vec<String>,
    pub iterations: u64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Closing {
    pub uses: Vec<String>,
    pub probes: Vec<Probe>,
    pub operands: Vec<(Probe, String, String)>,
    pub loaded: Vec<String>,
    pub failure: Option<Failure>,
    pub iterations: u64,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Suite(SuiteListing),
    Setup(Setup),
    Started { test: Option<TestId> },
    Finished(TestRun),
    FailedAgain {},
    PassedAgain {},
    Repeating {},
    Repeated(Repeat),
    Hooks(Hooks),
    HookFailed { failure: Failure },
    Elsewhere { probe: Probe },
    UsedElsewhere { name: String },
    Symbols { names: Vec<String> },
    MetFiles {},
    OwnLastHooks {},
    InEffect {},
    Reshaped {},
    Done(Closing),
    Abandoned(Closing),
    Runaway(Closing),
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("line {number} of its journal cannot be read: {cause}")]
pub struct BadLine {
    number: usize,
    cause: String,
}

#[derive(Debug, Default)]
pub struct Journal {
    pub suite: Option<SuiteListing>,
    pub setups: Vec<Setup>,
    pub test_runs: Vec<TestRun>,
    /// The tests that used a path which another job had changed. `None` is what came before the first.
    pub met_files: Vec<Option<TestId>>,
    /// The project has written hooks that follow the last test.
    pub own_last_hooks: bool,
    pub hooks: Vec<Hooks>,
    /// Reached by other processes while no test ran.
    pub elsewhere: Vec<Probe>,
    pub used_elsewhere: Vec<String>,
    pub symbols: Vec<String>,
    /// The switched site was reached, or the spliced file was loaded.
    pub in_effect: bool,
    /// How it went if the test that failed was run once more.
    pub failed_again: Option<bool>,
    /// The mutant changed which tests exist.
    pub reshaped: bool,
    /// Every test that it meant to run had its run.
    pub done: Option<Closing>,
    /// An exception escaped the framework, or loading failed.
    pub abandoned: Option<Closing>,
    /// A loop passed its budget.
    pub runaway: Option<Closing>,
    in_test: bool,
    used_in_repeat: Vec<String>,
    elsewhere_in_repeat: Option<HashSet<Probe>>,
}

impl Journal {
    /// Only the last line may be incomplete, as a process can be killed while it writes.
    pub fn read(bytes: &[u8]) -> Result<Self, BadLine> {
        let mut journal = Self::default();
        for (text, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
            match serde_json::from_slice(text) {
                Ok(line) => journal.add(line),
                Err(cause) if text.ends_with(b"\n") => return Err(BadLine { number, cause: cause.to_string() }),
                Err(_) => {}
            }
        }
        Ok(journal)
    }

    pub fn probes_outside_tests(&self) -> impl Iterator<Item = &Probe> {
        let closings = [&self.done, &self.abandoned, &self.runaway].into_iter().flatten();
        let loading = self.setups.iter().flat_map(|setup| &setup.probes);
        closings.flat_map(|closing| &closing.probes).chain(loading).chain(&self.elsewhere)
    }

    pub fn uses_outside_tests(&self) -> impl Iterator<Item = &String> {
        let closings = [&self.done, &self.abandoned, &self.runaway].into_iter().flatten();
        let loading = self.setups.iter().flat_map(|setup| &setup.uses);
        closings.flat_map(|closing| &closing.uses).chain(loading).chain(&self.used_elsewhere)
    }

    pub fn all_uses(&self) -> impl Iterator<Item = &String> {
        let repeats = self.test_runs.iter().flat_map(|run| &run.repeat).flat_map(|repeat| &repeat.uses);
        let in_tests = self.test_runs.iter().flat_map(|run| &run.uses).chain(repeats);
        in_tests.chain(self.hooks.iter().flat_map(|hooks| &hooks.uses)).chain(self.uses_outside_tests())
    }

    fn add(&mut self, line: Line) {
        match (line, self.test_runs.last_mut()) {
            (Line::Suite(listing), _) => self.suite = Some(listing),
            (Line::Setup(setup), _) => self.setups.push(setup),
            (Line::Started { test }, _) => {
                self.in_test = true;
                self.test_runs.push(TestRun { test, ..TestRun::default() });
            }
            (Line::Finished(mut result), Some(run)) => {
                result.uses.append(&mut run.uses);
                self.in_test = false;
                let failure = run.failure.take().or(result.failure.clone());
                let elsewhere = std::mem::take(&mut run.elsewhere);
                *run = TestRun { test: run.test, finished: true, failure, elsewhere, ..result };
            }
            (Line::FailedAgain {}, _) => self.failed_again = Some(true),
            (Line::PassedAgain {}, _) => self.failed_again = Some(false),
            (Line::Repeating {}, _) => self.elsewhere_in_repeat = Some(HashSet::new()),
            (Line::Repeated(mut repeat), Some(run)) => {
                let again = self.elsewhere_in_repeat.take().unwrap_or_default();
                repeat.changed.extend(run.elsewhere.iter().filter(|probe| !again.contains(probe)));
                repeat.uses.append(&mut self.used_in_repeat);
                run.repeat = Some(repeat);
            }
            (Line::Hooks(mut hooks), _) => {
                hooks.probes.append(&mut self.elsewhere);
                hooks.uses.append(&mut self.used_elsewhere);
                self.hooks.push(hooks);
            }
            (Line::HookFailed { failure }, Some(run)) => _ = run.failure.get_or_insert(failure),
            (Line::HookFailed { failure }, None) => {
                self.abandoned = Some(Closing { failure: Some(failure), ..Closing::default() });
            }
            (Line::Elsewhere { probe }, Some(run)) if self.in_test => run.elsewhere.push(probe),
            (Line::Elsewhere { probe }, _) => match &mut self.elsewhere_in_repeat {
                Some(probes) => _ = probes.insert(probe),
                None => self.elsewhere.push(probe),
            },
            (Line::MetFiles {}, run) => self.met_files.push(run.and_then(|run| run.test)),
            (Line::OwnLastHooks {}, _) => self.own_last_hooks = true,
            (Line::InEffect {}, _) => self.in_effect = true,
            (Line::Reshaped {}, _) => self.reshaped = true,
            (Line::Done(closing), _) => self.done = Some(closing),
            (Line::Abandoned(closing), _) => self.abandoned = Some(closing),
            (Line::Runaway(closing), _) => self.runaway = Some(closing),
            (Line::Finished(_) | Line::Repeated(_), None) => {}
            (Line::UsedElsewhere { name }, Some(run)) if self.in_test => run.uses.push(name),
            (Line::UsedElsewhere { name }, _) if self.elsewhere_in_repeat.is_some() => self.used_in_repeat.push(name),
            (Line::UsedElsewhere { name }, _) => self.used_elsewhere.push(name),
            (Line::Symbols { names }, _) => self.symbols.extend(names),
        }
    }
}

impl TestRun {
    pub fn reached(&self) -> impl Iterator<Item = &Probe> {
        self.probes.iter().chain(&self.elsewhere)
    }

    pub fn passed(&self) -> bool {
        self.finished && self.failure.is_none()
    }
}

impl Failure {
    pub fn describe(&self) -> String {
        match self.frames.first() {
            Some(frame) => format!("{}\n  at {frame}", self.message),
            None => self.message.clone(),
        }
    }
}
