//! Takes a run from start to end, as `Mutagen::Engine::Session` does.

use std::collections::BTreeMap;

use serde_json::json;

use super::project::Project;
use super::worker::Worker;
use crate::cache::Stored;
use crate::model::findings::{Findings, Judgement, Status, Timings};
use crate::plan::order::{Isolation, Next, Order, TestId};
use crate::plan::{Obstacle, Run};

/// Far more than any project here needs.
const MOST_ORDERS: usize = 5000;

#[derive(Debug, Default)]
pub struct Finished {
    /// By method.
    pub judgements: Vec<Judgement>,
    pub findings: Findings,
    pub orders: Vec<Order>,
    pub booted: bool,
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

    /// The tests of each order that had a mutant.
    pub fn mutated_runs(&self) -> Vec<&[TestId]> {
        let mutated = self.orders.iter().filter(|order| order.switch.is_some() || order.splice.is_some());
        mutated.map(|order| order.tests.as_slice()).collect()
    }
}

impl Project {
    pub fn run(&self) -> Finished {
        self.run_with(&[], &[]).unwrap()
    }

    pub fn run_after(&self, earlier: &Finished) -> Finished {
        self.run_with(&earlier.cache, &[]).unwrap()
    }

    pub fn run_with(&self, cache: &[u8], log: &[u8]) -> Result<Finished, Obstacle> {
        let mut run = self.open(Stored::read(cache, log));
        let mut finished = Finished { booted: run.status().needs_boot, cache: cache.to_vec(), ..Finished::default() };
        if finished.booted {
            self.judge(&mut run, &mut finished)?;
        }
        finished.findings = run.findings(Timings::default());
        let ids = run.codebase.targets.iter().map(|target| &target.mutant.id);
        finished.judgements = ids.map(|id| finished.findings.judgements.get(id).cloned().unwrap_or_default()).collect();
        Ok(finished)
    }

    fn judge(&self, run: &mut Run, finished: &mut Finished) -> Result<(), Obstacle> {
        let places = run.codebase.methods.iter().zip(&run.codebase.targets);
        let mut worker = Worker::new(self, places.map(|(method, target)| [method.probe, target.probe]).collect());
        let setup = worker.boot();
        let boot = json!({ "seconds": 0.5, "jobs": self.jobs, "threads": self.boot_threads });
        run.booted(&setup, &serde_json::from_value(boot).unwrap())?;
        self.drain(run, &mut worker, &mut finished.orders);
        run.end_trace()?;
        let primers = run.warmed(&setup);
        let priming = if primers.is_empty() { None } else { worker.prime(&primers) };
        run.start_judging(priming.as_deref());

        let document = run.cache_bytes(None);
        self.drain(run, &mut worker, &mut finished.orders);
        if run.add_teardown(&worker.tear_down()) > 0 {
            self.drain(run, &mut worker, &mut finished.orders);
        }
        finished.unfinished_cache = (document, run.cache.take_log());
        finished.cache = run.cache_bytes(None);
        Ok(())
    }

    /// Until every job has been told that it is done.
    fn drain(&self, run: &mut Run, worker: &mut Worker, orders: &mut Vec<Order>) {
        let mut random = fastrand::Rng::with_seed(self.seed);
        let mut idle: Vec<usize> = (0..self.jobs).collect();
        let mut running: BTreeMap<usize, (Order, Vec<TestId>)> = BTreeMap::new();
        while !idle.is_empty() || !running.is_empty() {
            let idle_before = idle.len();
            random.shuffle(&mut idle);
            idle.retain(|&job| match run.next_order(job) {
                Next::Wait => true,
                Next::Done => false,
                Next::Order(order) => {
                    let company = meet(&order, &mut running);
                    running.insert(job, (order, company));
                    false
                }
            });
            if idle.len() < idle_before {
                continue;
            }
            let job = *random.choice(running.keys()).expect("the jobs are waiting for each other");
            let (order, company) = running.remove(&job).unwrap();
            let (journal, ending) = worker.carry_out(&order, &company);
            run.record(job, &journal, &ending, 0.01);
            idle.push(job);
            orders.push(order);
            assert!(orders.len() < MOST_ORDERS, "the run does not end");
        }
    }
}

/// Adds the order's tests to the company of those that are running, and returns theirs.
fn meet(order: &Order, running: &mut BTreeMap<usize, (Order, Vec<TestId>)>) -> Vec<TestId> {
    let mut theirs = Vec::new();
    for (other, company) in running.values_mut() {
        assert_ne!(order.isolation.max(other.isolation), Isolation::Alone);
        assert_eq!(order.isolation.min(other.isolation), Isolation::None);
        company.extend(&order.tests);
        theirs.extend(&other.tests);
    }
    theirs
}
