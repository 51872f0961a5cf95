//! Every decision of a run, as a state machine that starts no process.
//!
//! The controller boots the project and calls `booted`. It then asks `next_order` for each job and gives back what
//! happened with `record`, until the trace is done; calls `end_trace`, warms the slots and calls `warmed`, primes
//! them and calls `start_judging`; and asks for orders again until every mutant has a verdict.

mod accusation;
mod audit;
mod case;
pub mod codebase;
mod evidence;
mod forecast;
mod journal;
mod judging;
mod lanes;
mod limits;
mod messages;
mod opening;
pub mod order;
mod outcome;
mod priming;
pub mod ranking;
mod related;
mod reputation;
mod roster;
mod route;
pub mod settings;
mod stats;
#[cfg(test)]
mod tests;
pub mod trace;
mod tracing;

use std::collections::{BTreeMap, HashSet};

use crate::cache::{Cache, Stored};
use crate::model::findings::{Findings, Judgement, Status, Timings};
use crate::syntax::Source;
use codebase::Codebase;
pub use forecast::Forecast;
use journal::Journal;
use judging::{Judging, Ledger};
use lanes::Lanes;
pub use messages::{Boot, Obstacle, RunStatus, WorkerPlan};
use order::{Ending, Next, TestId};
use ranking::Ranking;
use related::Related;
use reputation::Reputation;
use route::Court;
use settings::RunSettings;
pub use stats::Stats;
use trace::Trace;
use tracing::Tracing;

enum Phase {
    Idle,
    Tracing(Tracing),
    Judging(Judging),
}

pub struct Run {
    pub settings: RunSettings,
    pub codebase: Codebase,
    pub cache: Cache,
    /// By target.
    judgements: Vec<Option<Judgement>>,
    reused: usize,
    trace: Trace,
    reputation: Reputation,
    ranking: Ranking,
    related: Related,
    phase: Phase,
    lanes: Lanes,
    fresh_only: bool,
    /// If the suite fails in forks, these threads may be why.
    library_threads: bool,
    libraries: Vec<String>,
    notices: Vec<String>,
    traced_tests: usize,
}

impl Run {
    pub fn new(settings: RunSettings, codebase: Codebase, test_sources: Vec<Source>, cache: Cache) -> Self {
        let judgements: Vec<_> = codebase.targets.iter().map(|target| cache.judgement(target)).collect();
        Self {
            reused: judgements.iter().flatten().count(),
            judgements,
            trace: Trace::default(),
            reputation: Reputation::default(),
            ranking: Ranking::new(cache.past_killers()),
            related: Related::new(test_sources),
            phase: Phase::Idle,
            lanes: Lanes::default(),
            fresh_only: settings.verify,
            library_threads: false,
            libraries: Vec::new(),
            notices: Vec::new(),
            traced_tests: 0,
            settings,
            codebase,
            cache,
        }
    }

    pub fn status(&self) -> RunStatus<'_> {
        let mut counts = BTreeMap::new();
        for judgement in &self.judgements {
            *counts.entry(judgement.as_ref().map_or(Status::Pending, |judgement| judgement.status)).or_default() += 1;
        }
        RunStatus {
            counts,
            reused: self.reused,
            cache_losses: self.cache.losses(),
            // After any change the suite must be seen to pass, even if every verdict still stands.
            needs_boot: self.reused < self.judgements.len() || self.cache.project_changed(),
            fresh_only: self.fresh_only,
        }
    }

    /// `Next::Order` starts the order; the job must then `record` it.
    pub fn next_order(&mut self, job: usize) -> Next {
        if !self.lanes.holds_order_for(job) {
            match self.plan_order(job) {
                Next::Order(order) => self.lanes.hold(job, order),
                nothing => return nothing,
            }
        }
        self.lanes.start(job).map_or(Next::Wait, |order| Next::Order(order.clone()))
    }

    pub fn record(&mut self, job: usize, journal: &[u8], ending: &Ending, seconds: f64) {
        let Some(order) = self.lanes.finish(job) else { return };
        let journal = Journal::read(journal);
        if let Phase::Tracing(tracing) = &mut self.phase {
            tracing.record(&order, &journal, ending);
            self.traced_tests += journal.turns.len();
            self.trace.add_tests(&self.codebase, &journal);
        } else if let (Phase::Judging(judging), mut court, _) = self.parts() {
            judging.record(job, &mut court, (&order, &journal, ending), seconds);
        }
    }

    /// The journal has what the boot, the suite hooks and the warm-up ran. Returns the tests to prime slots with.
    pub fn warmed(&mut self, setup_journal: &[u8]) -> Vec<TestId> {
        self.trace.add_setup(&Journal::read(setup_journal));
        let (_, court, ledger) = self.parts();
        priming::choose(&court, |target| ledger.judgements[target].is_none())
    }

    /// Takes the journal of priming, if that succeeded.
    pub fn start_judging(&mut self, priming_journal: Option<&[u8]>) -> Forecast {
        if let Some(journal) = priming_journal {
            self.trace.add_priming(&Journal::read(journal));
        }
        let (_, mut court, mut ledger) = self.parts();
        let judging = Judging::new(&mut court, &mut ledger);
        let forecast = Forecast::of(&mut court, judging.waiting());
        self.reused += judging.cleared;
        self.phase = Phase::Judging(judging);
        forecast
    }

    /// Children skip the hooks that follow the last test. If those ran project code, the mutants that they could
    /// have caught are reopened; returns how many.
    pub fn add_teardown(&mut self, teardown_journal: &[u8]) -> usize {
        let journal = Journal::read(teardown_journal);
        let ran: HashSet<_> = journal.setups.iter().flat_map(|setup| &setup.probes).collect();
        let (Phase::Judging(judging), court, mut ledger) = self.parts() else { return 0 };
        let exposed: Vec<usize> = (court.codebase.targets.iter().zip(&*ledger.judgements).enumerate())
            .filter(|(_, (target, judgement))| match judgement.as_ref().map(|judgement| judgement.status) {
                Some(Status::Survived) if court.outlasts_its_test(target) => !ran.is_empty(),
                Some(Status::Survived | Status::NoCoverage) => ran.contains(&target.probe),
                _ => false,
            })
            .map(|(index, _)| index)
            .collect();
        for &index in &exposed {
            judging.reopen_in_fresh_process(index, &court, &mut ledger);
        }
        exposed.len()
    }

    /// Files that the project loaded from outside its folder and outside any gem.
    pub fn outside_files(&self) -> Vec<String> {
        let loaded = self.trace.setup_files.keys().chain(&self.trace.late_files);
        loaded.filter(|path| self.settings.relative(path).is_none() && !self.is_library(path)).cloned().collect()
    }

    pub fn stats(&self) -> Option<(&Stats, f64)> {
        let Phase::Judging(judging) = &self.phase else { return None };
        Some((&judging.stats, self.trace.suite_seconds()))
    }

    /// The cache as it should now be stored, given what another run may have stored meanwhile.
    pub fn cache_bytes(&mut self, meanwhile: Option<Stored>) -> Vec<u8> {
        meanwhile.into_iter().for_each(|stored| self.cache.absorb(stored));
        let notices = self.all_notices();
        self.cache.adopt_trace(&self.codebase, &self.trace, &self.reputation.set_aside, &notices);
        self.cache.to_bytes(&self.ranking.past)
    }

    pub fn findings(&self, timings: Timings) -> Findings {
        let ids = self.codebase.targets.iter().map(|target| target.mutant.id.clone());
        let judgements =
            ids.zip(&self.judgements).filter_map(|(id, judgement)| Some((id, judgement.clone()?))).collect();
        let findings = Findings { judgements, reused: self.reused, timings, ..self.cache.findings() };
        if matches!(self.phase, Phase::Idle) {
            return findings;
        }
        let id_of = |test: TestId| self.trace.test(test).test.id;
        Findings {
            tests: self.trace.tests.iter().map(|test| test.test.clone()).collect(),
            set_aside: self.reputation.set_aside.iter().map(|(&test, why)| (id_of(test), why.clone())).collect(),
            notices: self.all_notices(),
            ..findings
        }
    }

    fn all_notices(&self) -> Vec<String> {
        let warnings = self.reputation.warnings().map(|(test, fault)| {
            let test = &self.trace.test(test).test;
            format!("{} ({}:{}) {fault}.", test.name, test.file, test.line)
        });
        self.notices.iter().cloned().chain(warnings).collect()
    }

    fn is_library(&self, path: &str) -> bool {
        self.libraries.iter().any(|folder| path.starts_with(folder))
    }

    fn plan_order(&mut self, job: usize) -> Next {
        if let Phase::Tracing(tracing) = &mut self.phase {
            let next = tracing.next(&self.settings, &self.trace, &mut self.reputation);
            if !(matches!(next, Next::Done) && tracing.blames_fork()) {
                return next;
            }
            self.use_fresh_processes("The tests fail after a fork, which ends the threads started at boot");
            self.start_tracing(&self.trace.all_tests(), 1);
            return self.plan_order(job);
        }
        match self.parts() {
            (Phase::Judging(judging), mut court, mut ledger) => judging.next(job, &mut court, &mut ledger),
            _ => Next::Done,
        }
    }

    fn parts(&mut self) -> (&mut Phase, Court<'_>, Ledger<'_>) {
        let court = Court {
            settings: &self.settings,
            codebase: &self.codebase,
            trace: &self.trace,
            fresh_only: self.fresh_only,
            reputation: &mut self.reputation,
            ranking: &mut self.ranking,
            related: &mut self.related,
        };
        (&mut self.phase, court, Ledger { judgements: &mut self.judgements, cache: &mut self.cache })
    }
}
