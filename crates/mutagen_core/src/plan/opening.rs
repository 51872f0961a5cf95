//! The start of a run: from the boot to a suite that is known to pass unmutated.

use std::collections::HashSet;

use super::journal::Journal;
use super::messages::{Boot, Obstacle, WorkerPlan};
use super::order::{Host, TestId};
use super::reputation::Reputation;
use super::trace::{Trace, TracedTest};
use super::tracing::Tracing;
use super::{Phase, Run, limits};

impl Run {
    /// Returns how many tests will be traced.
    pub fn booted(&mut self, setup_journal: &[u8], boot: &Boot) -> Result<usize, Obstacle> {
        let listing = Journal::read(setup_journal).suite.unwrap_or_default();
        if listing.tests.is_empty() {
            return Err(Obstacle::NoTests);
        }
        if let Some(filter) = listing.filter {
            self.notices.push(format!("The suite runs only the tests that match its filter, {filter}."));
        }
        self.notices.extend_from_slice(&boot.notices);
        if listing.browser_tests > 0 {
            let count = listing.browser_tests;
            self.notices.push(format!(
                "Specs tagged `js` or `type: :system` are left out ({count}); `--tests` runs all in a file."
            ));
        }
        self.libraries = listing.libraries;
        self.library_threads = !boot.threads.is_empty();
        let own_thread = boot
            .threads
            .iter()
            .filter(|origin| !self.is_library(origin))
            .find_map(|origin| self.settings.relative(origin));
        if let Some(origin) = own_thread.map(str::to_owned) {
            self.use_fresh_processes(&format!("A thread started at {origin} would be gone after a fork"));
        }

        let generation = self.cache.generation();
        let mut tests: Vec<_> =
            listing.tests.into_iter().map(|test| TracedTest::untraced(test, &self.settings, generation)).collect();
        self.forget_kills_by_absent_tests(&tests);
        let unjudged = self.codebase.targets.iter().zip(&self.judgements);
        let wanted = unjudged.filter(|(_, judgement)| judgement.is_none() || self.cache.project_changed());
        let to_trace = self.cache.restore_trace(&mut tests, wanted.map(|(target, _)| target));
        self.trace = Trace::new(&self.codebase, tests, boot.seconds, listing.shuffled);
        self.trace.saw_every_load = to_trace.len() == self.trace.tests.len();
        self.start_tracing(&to_trace, boot.jobs);
        Ok(to_trace.len())
    }

    pub fn end_trace(&mut self) -> Result<WorkerPlan<'_>, Obstacle> {
        self.trace.settle();
        self.check_suite_is_green()?;
        let (budgets, setup_budget) = limits::loop_budgets(&self.settings, &self.trace);
        Ok(WorkerPlan { budgets, setup_budget, late_files: &self.trace.late_files })
    }

    pub(super) fn use_fresh_processes(&mut self, why: &str) {
        if !std::mem::replace(&mut self.fresh_only, true) {
            self.notices.push(format!("{why}, so each mutant was judged in a fresh process, which is slower."));
        }
    }

    pub(super) fn start_tracing(&mut self, tests: &[TestId], jobs: usize) {
        let host = if self.fresh_only { Host::Fresh } else { Host::Slot };
        self.reputation = Reputation::default();
        for (test, reason) in
            self.cache.set_aside(&self.trace.tests).filter(|(test, _)| tests.binary_search(test).is_err())
        {
            self.reputation.put_aside(test, reason);
        }
        self.phase = Phase::Tracing(Tracing::new(tests, jobs, host, self.library_threads));
    }

    /// A filter in one file, such as a `focus` tag, can stop the tests of another from running.
    fn forget_kills_by_absent_tests(&mut self, tests: &[TracedTest]) {
        let present: HashSet<_> = tests.iter().map(|test| test.test.id).collect();
        for (target, judgement) in self.codebase.targets.iter().zip(&mut self.judgements) {
            if judgement.take_if(|kept| kept.killed_by.iter().any(|killer| !present.contains(killer))).is_some() {
                self.cache.forget(target);
                self.reused -= 1;
            }
        }
    }

    fn check_suite_is_green(&mut self) -> Result<(), Obstacle> {
        let Phase::Tracing(tracing) = &self.phase else { return Ok(()) };
        if let Some(reason) = &tracing.breakdown {
            return Err(Obstacle::Breakdown(reason.clone()));
        }
        let failing = tracing.failing();
        if !failing.is_empty() && (!self.settings.ignore_failing || failing.len() == self.trace.tests.len()) {
            let describe = |(&test, failure): (&TestId, &String)| {
                let test = &self.trace.test(test).test;
                (test.name.clone(), format!("{}:{}", test.file, test.line), failure.clone())
            };
            return Err(Obstacle::Failing(failing.iter().map(describe).collect()));
        }
        for (&test, failure) in failing {
            let gist: String = failure.lines().next().unwrap_or_default().chars().take(160).collect();
            self.reputation.put_aside(test, format!("it fails unmutated: {gist}"));
        }
        let ran_our_code = self.traced_tests == 0 || self.trace.probes.iter().any(|probe| probe.hit_by_test);
        if self.settings.by_command && !ran_our_code { Err(Obstacle::NothingLoaded) } else { Ok(()) }
    }
}
