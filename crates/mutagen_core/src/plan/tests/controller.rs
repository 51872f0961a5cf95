//! Takes a run from start to end, as `Mutagen::Engine::Dispatcher` does.

use std::collections::BTreeMap;

use super::project::Project;
use super::worker::Worker;
use crate::cache::verdicts::Found;
use crate::model::findings::{Findings, Judgement, Status, Timings};
use crate::model::trace::TestId;
use crate::plan::news::Situation;
use crate::plan::phases::Planner;
use crate::plan::run::Run;
use crate::protocol::command::{CannotJudge, Command, Next};
use crate::protocol::task::{Isolation, Task};

/// Far more than any project here needs.
const MOST_TASKS: usize = 5000;

#[derive(Debug, Default)]
pub struct Finished {
    /// By method.
    pub judgements: Vec<Judgement>,
    pub findings: Findings,
    pub tasks: Vec<Task>,
    /// Just before each task's end is recorded, as if every job were a hundred tests into its task.
    pub situations: Vec<Situation>,
    pub booted: bool,
    /// For each boot, how many.
    pub skipped_files: Vec<usize>,
    /// How often any test ran.
    pub test_runs: usize,
    /// Of tasks with a mutant.
    pub most_at_once: usize,
    pub cache: Vec<u8>,
    /// The cache's document and log as they stood before the run's last write.
    pub unfinished_cache: (Vec<u8>, Vec<u8>),
}

impl Finished {
    pub fn statuses(&self) -> Vec<Status> {
        self.judgements.iter().map(|judgement| judgement.status).collect()
    }

    pub fn killers(&self, method: usize) -> Vec<&str> {
        let name_of = |id| self.findings.tests.iter().find(|test| test.id == id).unwrap().name.as_str();
        self.judgements[method].killed_by.iter().map(|&id| name_of(id)).collect()
    }

    pub fn reason(&self, method: usize) -> &str {
        self.judgements[method].reason.as_deref().unwrap_or_default()
    }

    pub fn warns_of(&self, test: usize, fault: &str) -> bool {
        self.findings.notices.iter().any(|notice| notice.starts_with(&format!("t{test} ")) && notice.contains(fault))
    }

    /// The tests of each task that had a mutant.
    pub fn mutated_runs(&self) -> Vec<&[TestId]> {
        let mutated = self.tasks.iter().filter(|task| task.is_mutated());
        mutated.map(|task| task.tests.as_slice()).collect()
    }
}

impl Project {
    pub fn run(&self) -> Finished {
        self.run_with(&[], &[]).unwrap()
    }

    pub fn run_after(&self, earlier: &Finished) -> Finished {
        self.run_with(&earlier.cache, &[]).unwrap()
    }

    pub fn run_with(&self, cache: &[u8], log: &[u8]) -> Result<Finished, CannotJudge> {
        let mut planner = self.open(Found::read(cache, log));
        let booted = planner.run.status().needs_boot;
        let mut finished = Finished { booted, cache: cache.to_vec(), ..Finished::default() };
        self.dispatch(&mut planner, &mut finished)?;
        let run = &mut planner.run;
        if booted {
            finished.unfinished_cache.1 = run.cache.take_log().unwrap_or_default();
            finished.cache = self.save(run);
        }
        finished.findings = run.findings(Timings::default());
        let ids = run.codebase.mutants.iter().map(|mutant| &mutant.id);
        finished.judgements = ids.map(|id| finished.findings.judgements.get(id).cloned().unwrap_or_default()).collect();
        Ok(finished)
    }

    fn save(&self, run: &mut Run) -> Vec<u8> {
        let digests = self.digests_of(run.cache.new_inputs().iter().cloned());
        run.cache.set_inputs(digests.into_iter().map(|(name, digest)| (name, Some(digest))).collect());
        run.cache_bytes(None)
    }

    /// Until every job has been told that it is done.
    fn dispatch(&self, planner: &mut Planner, finished: &mut Finished) -> Result<(), CannotJudge> {
        let mut worker = Worker::new(self, &planner.run.codebase);
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut idle: Vec<usize> = (0..self.jobs).collect();
        let mut running: Running = BTreeMap::new();
        while !idle.is_empty() || !running.is_empty() {
            let idle_before = idle.len();
            random.shuffle(&mut idle);
            // A job that is told to wait may have begun a phase that another job starts.
            for job in [idle.clone(), idle.clone()].concat() {
                match idle.contains(&job).then(|| planner.next(job).unwrap()) {
                    None | Some(Next::Wait) => continue,
                    Some(Next::Done) => {}
                    Some(Next::CannotJudge(why)) => return Err(why),
                    Some(Next::Command(command)) => {
                        let company = meet(&command, &mut running);
                        running.insert(job, (command, company));
                    }
                }
                idle.retain(|&other| other != job);
            }
            if idle.len() < idle_before {
                continue;
            }
            let mutated = running.values().filter(|it| matches!(&it.0, Command::Run { task } if task.is_mutated()));
            finished.most_at_once = finished.most_at_once.max(mutated.count());
            let job = *random.choice(running.keys()).expect("the jobs are waiting for each other");
            let (command, company) = running.remove(&job).unwrap();
            let (event, journal) = worker.obey(&command, &company);
            match command {
                Command::Run { task } => {
                    finished.tasks.push(task);
                    finished
                        .situations
                        .push(planner.situation(0.0, &vec![(100, 100.0 * self.test_seconds); self.jobs]));
                }
                Command::Boot { skipped_files } => finished.skipped_files.push(skipped_files.len()),
                Command::StartJudging { .. } => finished.unfinished_cache.0 = self.save(&mut planner.run),
                _ => {}
            }
            planner.record(job, event, &journal).unwrap();
            idle.push(job);
            assert!(finished.tasks.len() < MOST_TASKS, "the run does not end");
        }
        finished.test_runs = worker.test_runs();
        Ok(())
    }
}

/// By job: its command, and the tests that other jobs have run meanwhile.
type Running = BTreeMap<usize, (Command, Vec<TestId>)>;

/// Adds a task's tests to the company of those that are running, and returns theirs.
fn meet(command: &Command, running: &mut Running) -> Vec<TestId> {
    let mut theirs = Vec::new();
    for (other, company) in running.values_mut() {
        let (Command::Run { task }, Command::Run { task: other }) = (command, other) else { continue };
        assert_ne!(task.isolation.max(other.isolation), Isolation::Alone);
        assert_eq!(task.isolation.min(other.isolation), Isolation::None);
        company.extend(&task.tests);
        theirs.extend(&other.tests);
    }
    theirs
}
