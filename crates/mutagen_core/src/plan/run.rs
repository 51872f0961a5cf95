//! What a run has found out so far. `phases.rs` decides what happens to it next.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;

use super::settings::RunSettings;
use super::test_health::TestHealth;
use crate::cache::stored::Stored;
use crate::cache::verdicts::Cache;
use crate::model::codebase::Codebase;
use crate::model::findings::{Findings, Judgement, Status, Timings};
use crate::model::trace::{TestId, Trace};
use crate::plan::choose::context::Context;
use crate::plan::choose::ranking::Ranking;
use crate::plan::choose::related::Related;
use crate::plan::judge::judging::Results;
use crate::plan::limits;
use crate::plan::trace::recording;
use crate::plan::trace::tracing::Tracing;
use crate::protocol::command::{CannotJudge, WorkerPlan};
use crate::protocol::event::Boot;
use crate::protocol::journal::Journal;
use crate::protocol::task::Host;
use crate::syntax::Source;

pub struct Run {
    pub settings: RunSettings,
    pub codebase: Codebase,
    pub cache: Cache,
    pub(super) trace: Trace,
    pub(super) reused: usize,
    /// Forking changes how this project behaves.
    pub(super) fresh_only: bool,
    /// By mutant.
    judgements: Vec<Option<Judgement>>,
    health: TestHealth,
    ranking: Ranking,
    related: Related,
    /// If the suite fails in forks, these threads may be why.
    boot_threads: bool,
    libraries: Vec<String>,
    notices: Vec<String>,
    traced_tests: usize,
}

#[derive(Debug, Serialize)]
pub struct RunStatus<'run> {
    pub counts: BTreeMap<Status, usize>,
    pub reused: usize,
    /// Why the cache did not answer for more.
    pub cache_losses: Option<&'run str>,
    pub needs_boot: bool,
}

impl Run {
    pub(super) fn new(settings: RunSettings, codebase: Codebase, test_sources: Vec<Source>, cache: Cache) -> Self {
        let judgements: Vec<_> = codebase.mutants.iter().map(|mutant| cache.judgement(mutant)).collect();
        Self {
            reused: judgements.iter().flatten().count(),
            judgements,
            trace: Trace::default(),
            health: TestHealth::default(),
            ranking: Ranking::new(cache.past_killers()),
            related: Related::new(test_sources),
            fresh_only: settings.verify,
            boot_threads: false,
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
        }
    }

    /// Files that the project loaded from outside its folder and outside any gem.
    pub fn outside_files(&self) -> Vec<String> {
        let loaded = self.trace.setup_files.keys().chain(&self.trace.late_files);
        loaded.filter(|path| self.settings.relative(path).is_none() && !self.is_library(path)).cloned().collect()
    }

    /// The cache as it should now be stored, given what another run may have stored meanwhile.
    pub fn cache_bytes(&mut self, meanwhile: Option<Stored>) -> Vec<u8> {
        meanwhile.into_iter().for_each(|stored| self.cache.absorb(stored));
        let notices = self.all_notices();
        self.cache.adopt_trace(&self.codebase, &self.trace, &self.health.set_aside, &notices);
        self.cache.to_bytes(&self.ranking.past)
    }

    pub fn findings(&self, timings: Timings) -> Findings {
        let ids = self.codebase.mutants.iter().map(|mutant| mutant.id.clone());
        let judgements =
            ids.zip(&self.judgements).filter_map(|(id, judgement)| Some((id, judgement.clone()?))).collect();
        let findings = Findings { judgements, reused: self.reused, timings, ..self.cache.findings() };
        if self.trace.tests.is_empty() {
            return findings;
        }
        let id_of = |test: TestId| self.trace.test(test).test.id;
        Findings {
            tests: self.trace.tests.iter().map(|test| test.test.clone()).collect(),
            set_aside: self.health.set_aside.iter().map(|(&test, why)| (id_of(test), why.clone())).collect(),
            notices: self.all_notices(),
            ..findings
        }
    }

    pub(super) fn parts(&mut self) -> (Context<'_>, Results<'_>) {
        let context = Context {
            settings: &self.settings,
            codebase: &self.codebase,
            trace: &self.trace,
            fresh_only: self.fresh_only,
            health: &mut self.health,
            ranking: &mut self.ranking,
            related: &mut self.related,
        };
        (context, Results { judgements: &mut self.judgements, cache: &mut self.cache })
    }

    pub(super) fn booted(&mut self, boot: Boot, mut journal: Journal) -> Result<(), CannotJudge> {
        let listing = journal.suite.take().unwrap_or_default();
        if listing.tests.is_empty() {
            return Err(CannotJudge::NoTests);
        }
        if let Some(filter) = listing.filter {
            self.notices.push(format!("The suite runs only the tests that match its filter, {filter}."));
        }
        self.notices.extend(boot.notices);
        if listing.browser_tests > 0 {
            let count = listing.browser_tests;
            self.notices.push(format!(
                "Specs tagged `js` or `type: :system` are left out ({count}); `--tests` runs all in a file."
            ));
        }
        self.libraries = listing.libraries;
        self.note_threads(&boot.threads);

        let generation = self.cache.generation();
        let tests = listing.tests.into_iter().map(|test| recording::untraced(test, &self.settings, generation));
        self.trace = Trace::new(&self.codebase, tests.collect(), boot.seconds, listing.shuffled);
        recording::add_setup(&mut self.trace, &journal);
        self.forget_kills_by_absent_tests();
        Ok(())
    }

    /// A library's threads may well do no harm, so they are blamed only if the suite fails in forks.
    pub(super) fn note_threads(&mut self, origins: &[String]) {
        self.boot_threads |= !origins.is_empty();
        let own = origins.iter().filter(|origin| !self.is_library(origin)).find_map(|it| self.settings.relative(it));
        if let Some(origin) = own {
            self.use_fresh_processes(&format!("A thread started at {origin} would be gone after a fork"));
        }
    }

    pub(super) fn use_fresh_processes(&mut self, why: &str) {
        if !std::mem::replace(&mut self.fresh_only, true) {
            self.notices.push(format!("{why}, so each mutant was judged in a fresh process, which is slower."));
        }
    }

    /// The others get their trace from the cache.
    pub(super) fn tests_to_trace(&mut self) -> Vec<TestId> {
        let mutants = self.codebase.mutants.iter().zip(&self.judgements);
        let wanted = mutants.filter(|(_, judgement)| judgement.is_none() || self.cache.project_changed());
        let tests = self.cache.restore_trace(&mut self.trace.tests, wanted.map(|(mutant, _)| mutant));
        self.trace.saw_every_load = tests.len() == self.trace.tests.len();
        tests
    }

    pub(super) fn start_tracing(&mut self, tests: &[TestId], jobs: usize) -> Tracing {
        self.health = TestHealth::default();
        for (test, reason) in
            self.cache.set_aside(&self.trace.tests).filter(|(test, _)| tests.binary_search(test).is_err())
        {
            self.health.put_aside(test, reason);
        }
        Tracing::new(tests, jobs, if self.fresh_only { Host::Fresh } else { Host::Slot }, self.boot_threads)
    }

    pub(super) fn add_traced_tests(&mut self, journal: &Journal) {
        self.traced_tests += journal.test_runs.len();
        recording::add_tests(&mut self.trace, &self.codebase, journal);
    }

    pub(super) fn end_trace(&mut self, tracing: &Tracing) -> Result<WorkerPlan, CannotJudge> {
        self.trace.settle();
        self.check_suite_is_green(tracing)?;
        let (budgets, setup_budget) = limits::loop_budgets(&self.settings, &self.trace);
        Ok(WorkerPlan { budgets, setup_budget, late_files: self.trace.late_files.clone() })
    }

    /// A filter in one file, such as a `focus` tag, can stop the tests of another from running.
    fn forget_kills_by_absent_tests(&mut self) {
        let present: HashSet<_> = self.trace.tests.iter().map(|test| test.test.id).collect();
        for (mutant, judgement) in self.codebase.mutants.iter().zip(&mut self.judgements) {
            if judgement.take_if(|kept| kept.killed_by.iter().any(|killer| !present.contains(killer))).is_some() {
                self.cache.forget(mutant);
                self.reused -= 1;
            }
        }
    }

    fn check_suite_is_green(&mut self, tracing: &Tracing) -> Result<(), CannotJudge> {
        if let Some(reason) = &tracing.breakdown {
            return Err(CannotJudge::Breakdown(reason.clone()));
        }
        let failing = tracing.failing();
        if !failing.is_empty() && (!self.settings.ignore_failing || failing.len() == self.trace.tests.len()) {
            let describe = |(&test, failure): (&TestId, &String)| {
                let test = &self.trace.test(test).test;
                (test.name.clone(), format!("{}:{}", test.file, test.line), failure.clone())
            };
            return Err(CannotJudge::Failing(failing.iter().map(describe).collect()));
        }
        for (&test, failure) in failing {
            let gist: String = failure.lines().next().unwrap_or_default().chars().take(160).collect();
            self.health.put_aside(test, format!("it fails unmutated: {gist}"));
        }
        let ran_our_code = self.traced_tests == 0 || self.trace.probes.iter().any(|probe| probe.hit_by_test);
        if self.settings.by_command && !ran_our_code { Err(CannotJudge::NothingLoaded) } else { Ok(()) }
    }

    fn all_notices(&self) -> Vec<String> {
        let warnings = self.health.warnings().map(|(test, fault)| {
            let test = &self.trace.test(test).test;
            format!("{} ({}:{}) {fault}.", test.name, test.file, test.line)
        });
        self.notices.iter().cloned().chain(warnings).collect()
    }

    fn is_library(&self, path: &str) -> bool {
        self.libraries.iter().any(|folder| path.starts_with(folder))
    }
}
