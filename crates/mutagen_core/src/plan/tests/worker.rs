//! Turns a command into the event and the journal that a Ruby worker would give.

use std::collections::{BTreeSet, HashMap, VecDeque};

use serde_json::{Value, json};

use super::project::{Effect, Kind, Project, Quirk, RATES_FILE, ROOT, SETTINGS_FILE, SOURCE};
use crate::model::codebase::Codebase;
use crate::model::findings::Status;
use crate::model::trace::TestId;
use crate::protocol::command::Command;
use crate::protocol::event::{Boot, Event, TaskEnd};
use crate::protocol::task::{Ending, Host, Task};

/// The memory of one process, which its forks inherit.
#[derive(Clone, Default)]
struct Process {
    /// The active ones, and those of them that have run.
    mutants: Vec<usize>,
    mutants_run: BTreeSet<usize>,
    repeat_seconds: f64,
    called: BTreeSet<usize>,
    tests_run: BTreeSet<usize>,
    /// Methods, since the last journal line that gave them.
    hits: BTreeSet<usize>,
}

impl Process {
    fn booted(project: &Project, mutants: Vec<usize>) -> Self {
        let mut process = Self { mutants, ..Self::default() };
        for method in (0..project.methods.len()).filter(|&method| project.methods[method].kind == Kind::AtLoad) {
            process.call(project, method);
        }
        process
    }

    fn cannot_load(&self, project: &Project) -> bool {
        self.mutants_run.iter().any(|&method| project.methods[method].mutant_breaks_loading)
    }

    fn call(&mut self, project: &Project, method: usize) {
        let skipped = if self.called.insert(method) { Kind::CacheHit } else { Kind::Memoized };
        if project.methods[method].kind == skipped {
            return;
        }
        self.hits.insert(method);
        if self.mutants.contains(&method) {
            self.mutants_run.insert(method);
            self.hits.extend(project.methods[method].detour);
        }
    }

    /// What stops the test, of the causes that lie within the process.
    fn run(&mut self, project: &Project, number: usize) -> Option<Effect> {
        let test = &project.tests[number];
        test.calls.iter().for_each(|&method| self.call(project, method));
        self.tests_run.insert(number);
        match test.quirk {
            Some(Quirk::Broken) => return Some(Effect::Fails),
            Some(Quirk::Needs(other)) if !self.tests_run.contains(&other) => return Some(Effect::Fails),
            Some(Quirk::SpoiltBy(other)) if self.tests_run.contains(&other) => return Some(Effect::Fails),
            _ => {}
        }
        self.mutants_run.iter().find_map(|mutant| match *test.effects.get(mutant)? {
            Effect::FailsAfter(other) => self.tests_run.contains(&other).then_some(Effect::Fails),
            effect => Some(effect),
        })
    }
}

/// What the whole suite says of a mutant, in one process and in the usual order.
pub fn plain_verdict(project: &Project, mutant: usize) -> Status {
    let mut process = Process::booted(project, vec![mutant]);
    if process.cannot_load(project) {
        return Status::Killed;
    }
    match (0..project.tests.len()).find_map(|test| process.run(project, test)) {
        Some(Effect::Loops | Effect::Hangs) => Status::Timeout,
        Some(_) => Status::Killed,
        None if !process.mutants_run.is_empty() => Status::Survived,
        None => Status::NoCoverage,
    }
}

pub struct Worker<'project> {
    project: &'project Project,
    /// By method: its own probe, and its mutant's.
    probes: Vec<[u32; 2]>,
    /// The number of each test that the boot listed.
    loaded: Vec<usize>,
    primed: Process,
    runs: HashMap<usize, u32>,
    mishaps: VecDeque<Ending>,
    seconds: f64,
    mutated_tasks: u32,
    down_until: f64,
    /// The last test failed for a reason of its own.
    is_upset: bool,
    journal: Vec<u8>,
}

impl<'project> Worker<'project> {
    pub fn new(project: &'project Project, codebase: &Codebase) -> Self {
        let site = |unit| codebase.mutants.iter().find(|mutant| mutant.unit == Some(unit)).map(|mutant| mutant.probe);
        let probes = (0..).zip(&codebase.units).map(|(id, unit)| [unit.probe, site(id).unwrap_or(unit.probe)]);
        Self {
            project,
            probes: probes.collect(),
            loaded: Vec::new(),
            primed: Process::default(),
            runs: HashMap::new(),
            mishaps: project.mishaps.iter().cloned().collect(),
            seconds: 0.0,
            mutated_tasks: 0,
            down_until: 0.0,
            is_upset: false,
            journal: Vec::new(),
        }
    }

    /// `company` has the tests of the tasks that ran at the same time.
    pub fn obey(&mut self, command: &Command, company: &[TestId]) -> (Event, Vec<u8>) {
        let event = match command {
            Command::Boot { skipped_files } => self.boot(skipped_files),
            Command::StartSlot => Event::SlotStarted { threads: Vec::new(), shared: Vec::new() },
            Command::Run { task } => {
                self.seconds += task.delay;
                let ending = self.carry_out(task, company);
                self.seconds += 0.01;
                Event::Ran(TaskEnd { ending, seconds: 0.01, at: self.seconds })
            }
            Command::Prime { tests } => Event::Primed { passed: self.prime(tests) },
            Command::TearDown => self.tear_down(),
            _ => Event::Done,
        };
        (event, std::mem::take(&mut self.journal))
    }

    pub fn test_runs(&self) -> usize {
        self.runs.values().sum::<u32>() as usize
    }

    fn boot(&mut self, skipped_files: &[String]) -> Event {
        let is_loaded = |&test: &usize| !skipped_files.contains(&self.project.test_file(test));
        self.loaded = (0..self.project.tests.len()).filter(is_loaded).collect();
        let tests = self.loaded.iter().map(|&test| {
            let name = format!("t{test}");
            json!({ "key": name, "name": name, "files": [format!("{ROOT}/{}", self.project.test_file(test))], "line": 1 })
        });
        let tests: Vec<Value> = tests.collect();
        self.write("suite", json!({ "tests": tests, "shuffled": self.project.shuffled, "libraries": ["/gems/"] }));
        let probes = self.drain(&mut Process::booted(self.project, Vec::new()));
        self.write(
            "setup",
            json!({ "probes": probes, "uses": [SETTINGS_FILE], "loaded": [format!("{ROOT}/{SOURCE}")] }),
        );
        let threads = self.project.boot_threads.clone();
        Event::Booted(Boot { seconds: 0.5, jobs: self.project.jobs, threads, notices: Vec::new() })
    }

    fn prime(&mut self, tests: &[TestId]) -> bool {
        let mut process = Process::default();
        if tests.iter().any(|&test| process.run(self.project, self.loaded[test as usize]).is_some()) {
            return false;
        }
        let probes = self.drain(&mut process);
        self.primed = process;
        self.write("setup", json!({ "probes": probes }));
        true
    }

    fn tear_down(&mut self) -> Event {
        let probes: Vec<u32> = self.project.last_hook.iter().flat_map(|&method| self.probes[method]).collect();
        self.write("setup", json!({ "probes": probes }));
        Event::Done
    }

    fn carry_out(&mut self, task: &Task, company: &[TestId]) -> Ending {
        self.mutated_tasks += u32::from(task.is_mutated());
        if let Some((_, seconds)) = self.project.outage.filter(|&(at, _)| task.is_mutated() && at == self.mutated_tasks)
        {
            self.down_until = self.seconds + seconds;
        }
        if self.is_down() && !task.host.is_booted() {
            return Ending::Lost("Refused: down".to_owned());
        }
        let switched = task.switches.iter().map(|(probe, _)| self.probes.iter().position(|pair| pair[1] == *probe));
        let switched: Vec<usize> = switched.flatten().collect();
        let mut process = match task.host {
            Host::Primed => Process { mutants: switched, ..self.primed.clone() },
            Host::Slot => Process { mutants: switched, ..Process::default() },
            Host::Loader | Host::Fresh => Process::booted(self.project, task.splices.clone()),
        };
        let mishap = task.is_mutated().then(|| self.mishaps.pop_front()).flatten();
        let ending = self.run_tests(&mut process, task, company, mishap);
        if !process.mutants_run.is_empty() || (!task.splices.is_empty() && !task.host.is_booted()) {
            self.write("in_effect", json!({}));
        }
        ending
    }

    fn is_down(&self) -> bool {
        self.seconds < self.down_until
    }

    fn run_tests(&mut self, process: &mut Process, task: &Task, company: &[TestId], mishap: Option<Ending>) -> Ending {
        if process.cannot_load(self.project) {
            let probes = self.drain(process);
            self.write("abandoned", json!({ "failure": { "message": "NameError", "frames": [] }, "probes": probes }));
            return Ending::Exited(98);
        }
        if task.trace.is_some() {
            process.hits.clear();
        }
        for &test in &task.tests {
            self.write("started", json!({ "test": test }));
            let effect = self.run_test(process, test, task, company);
            if let Some(ending) = mishap.clone().or_else(|| self.end_early(process, test, effect?)) {
                return ending;
            }
            self.finish_test(process, test, task, company, effect.is_some());
            if effect.is_some() && task.fail_fast {
                break;
            }
        }
        let probes = self.drain(process);
        self.write("done", json!({ "probes": probes }));
        if task.host == Host::Fresh && process.mutants.iter().any(|mutant| self.project.last_hook.contains(mutant)) {
            self.write("abandoned", json!({ "failure": { "message": "RuntimeError", "frames": [] } }));
        }
        Ending::Exited(97)
    }

    fn run_test(&mut self, process: &mut Process, test: TestId, task: &Task, company: &[TestId]) -> Option<Effect> {
        let number = self.loaded[test as usize];
        let runs = self.runs.entry(number).or_default();
        *runs += 1;
        let upset = match self.project.tests[number].quirk {
            Some(Quirk::FailsEvery(period)) => runs.is_multiple_of(period),
            Some(Quirk::BreaksAfter(last)) => *runs > last,
            Some(Quirk::HoldsAPort) => company.contains(&test),
            Some(Quirk::NeedsTheBootThread) => task.host != Host::Fresh,
            Some(Quirk::NeedsAllFiles) => {
                self.loaded.len() < self.project.tests.len() || !task.skipped_files.is_empty()
            }
            Some(Quirk::Down(from, count)) => (from..from + count).contains(runs),
            Some(Quirk::WritesAFile) if company.contains(&test) => {
                self.write("met_files", json!({}));
                return process.run(self.project, number).and(None);
            }
            _ => false,
        };
        self.is_upset = upset || self.is_down();
        process.run(self.project, number).or(self.is_upset.then_some(Effect::Fails))
    }

    fn end_early(&mut self, process: &mut Process, test: TestId, effect: Effect) -> Option<Ending> {
        match effect {
            Effect::Fails | Effect::FailsAfter(_) => None,
            Effect::Crashes => Some(Ending::Signalled("SEGV".to_owned())),
            Effect::Hangs => Some(Ending::Deadline { seconds: 5.0, computing: false }),
            Effect::Loops => {
                let probes = self.drain(process);
                self.write("runaway", json!({ "iterations": 60_000, "probes": probes, "uses": self.uses_of(test) }));
                Some(Ending::Exited(98))
            }
        }
    }

    /// A traced test that passed, and a quick one that failed, may be run once more.
    fn finish_test(&mut self, process: &mut Process, test: TestId, task: &Task, company: &[TestId], failed: bool) {
        let probes = self.drain(process);
        let message = if self.is_upset { "Refused: down" } else { "Failure: no" };
        let failure = failed.then(|| json!({ "message": message, "frames": [format!("t{test}:1")] }));
        let (seconds, inputs) = (self.project.test_seconds, vec![0; probes.len()]);
        let uses = self.uses_of(test);
        self.write(
            "finished",
            json!({ "seconds": seconds, "failure": failure, "probes": probes, "inputs": inputs, "uses": uses }),
        );
        if failed && seconds < task.retry_within {
            let again = self.run_test(process, test, task, company);
            self.write(if again.is_some() { "failed_again" } else { "passed_again" }, json!({}));
        } else if !failed && task.trace.is_some_and(|trace| process.repeat_seconds < trace.repeat_seconds) {
            process.repeat_seconds += seconds;
            self.write("repeating", json!({}));
            self.run_test(process, test, task, company);
            let again = self.drain(process);
            let changed: Vec<u32> = (&BTreeSet::from_iter(probes) ^ &BTreeSet::from_iter(again)).into_iter().collect();
            self.write("repeated", json!({ "seconds": seconds, "changed": changed, "uses": uses }));
        }
    }

    fn uses_of(&self, test: TestId) -> Vec<&'static str> {
        let listed = &self.project.tests[self.loaded[test as usize]];
        let uses = [listed.uses_the_class.then_some("class:Shop"), listed.reads_the_rates.then_some(RATES_FILE)];
        uses.into_iter().flatten().collect()
    }

    fn drain(&self, process: &mut Process) -> Vec<u32> {
        std::mem::take(&mut process.hits).into_iter().flat_map(|method| self.probes[method]).collect()
    }

    fn write(&mut self, event: &str, fields: Value) {
        self.journal.extend(format!("{}\n", json!({ event: fields })).bytes());
    }
}
