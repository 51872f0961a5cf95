//! The start of a round: from the boot to tests that are known to pass unmutated.

use std::collections::{HashMap, HashSet};

use super::run::Run;
use super::settings::Purpose;
use super::test_health::TestHealth;
use crate::digest::Digest;
use crate::model::trace::{TestId, Trace};
use crate::plan::choose::context::Round;
use crate::plan::choose::ranking::Ranking;
use crate::plan::choose::related::Related;
use crate::plan::limits;
use crate::plan::trace::recording;
use crate::plan::trace::tracing::Tracing;
use crate::protocol::command::{CannotJudge, WorkerPlan};
use crate::protocol::event::Boot;
use crate::protocol::journal::Journal;
use crate::protocol::task::Host;

impl Run {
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
        let mut trace = Trace::new(&self.codebase, tests.collect(), boot.seconds, listing.shuffled);
        trace.carry_over(std::mem::take(&mut self.trace));
        self.needs().restore(&mut trace);
        self.trace = trace;
        self.add_setup(&journal);
        (self.ranking, self.related) = (Ranking::new(std::mem::take(&mut self.ranking.past)), Related::default());
        self.health = TestHealth::default();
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

    pub(super) fn add_setup(&mut self, journal: &Journal) {
        recording::add_setup(&mut self.trace, journal);
        self.cache.note_inputs(journal.all_uses());
    }

    pub(super) fn add_traced_tests(&mut self, journal: &Journal) {
        recording::add_tests(&mut self.trace, &self.codebase, journal);
        self.cache.note_inputs(journal.all_uses());
    }

    /// `everything` whatever the map says.
    pub(super) fn tests_to_trace(&self, everything: bool) -> Vec<TestId> {
        let tests =
            if everything { self.trace.all_tests() } else { Vec::from_iter(self.needs().among(&self.trace.tests)) };
        tests.into_iter().filter(|test| self.is_wanted(*test) && !self.trace.traced.contains(test)).collect()
    }

    /// Whether the map has turned out not to name every test that a mutant needs.
    pub(super) fn must_trace_the_rest(&self) -> bool {
        let untraced = |&test: &TestId| !self.trace.traced.contains(&test) && self.health.runs(test);
        self.round == Round::Complete
            && self.trace.all_tests().iter().any(untraced)
            && self.needs().lost_a_site(&self.trace)
    }

    pub(super) fn start_tracing(&mut self, tests: &[TestId], jobs: usize) -> Tracing {
        let reasons: HashMap<Digest, &String> = self.cache.set_aside().iter().map(|(id, why)| (*id, why)).collect();
        for test in self.trace.all_tests() {
            let reason = reasons.get(&self.trace.test(test).test.id).filter(|_| !self.trace.traced.contains(&test));
            match reason {
                _ if !self.is_wanted(test) => _ = self.health.not_wanted.insert(test),
                _ if tests.binary_search(&test).is_ok() => _ = self.health.set_aside.remove(&test),
                Some(reason) => self.health.put_aside(test, *reason),
                None => {}
            }
        }
        let host = if self.fresh_only { Host::Fresh } else { Host::Slot };
        let repeats = self.needs().repeats(&self.trace, tests);
        Tracing::new(tests, repeats, jobs, host, self.boot_threads, self.round == Round::KillFirst)
    }

    pub(super) fn end_trace(&mut self) -> WorkerPlan {
        let mut trace = std::mem::take(&mut self.trace);
        self.needs().assume_reach(&mut trace);
        trace.settle();
        self.map.adopt_tests(&trace, self.round == Round::Complete);
        self.map.adopt_setup(&self.codebase, &trace);
        if self.settings.purpose == Purpose::Trace {
            self.map.give_up_checking();
        }
        self.trace = trace;
        let (budgets, setup_budget) = limits::loop_budgets(&self.settings, &self.trace);
        WorkerPlan { budgets, setup_budget, late_files: self.trace.late_files.clone() }
    }

    fn is_wanted(&self, test: TestId) -> bool {
        let test = self.trace.test(test);
        match self.round {
            Round::Complete => true,
            _ if self.settings.runs_only_named_tests() => self.named_tests.has(test),
            _ => test.files.iter().any(|file| self.likely_files.contains(file)),
        }
    }

    /// A filter in one file, such as a `focus` tag, can stop the tests of another from running.
    fn forget_kills_by_absent_tests(&mut self) {
        let unloaded = self.map.tests.iter().filter(|_| self.round != Round::Complete);
        let present: HashSet<_> = self.trace.tests.iter().chain(unloaded).map(|test| test.test.id).collect();
        for (mutant, judgement) in self.codebase.mutants.iter().zip(&mut self.judgements) {
            if judgement.take_if(|kept| kept.killed_by.iter().any(|killer| !present.contains(killer))).is_some() {
                self.cache.forget(mutant);
                self.reused = self.reused.saturating_sub(1);
            }
        }
    }

    pub(super) fn check_tests_pass(&mut self, tracing: &Tracing) -> Result<(), CannotJudge> {
        if let Some(reason) = &tracing.breakdown {
            return Err(CannotJudge::Breakdown(reason.clone()));
        }
        let failing = tracing.failing();
        if self.round == Round::KillFirst {
            // They may only need files that are not loaded. The next round traces them again.
            for &test in failing.keys() {
                self.health.not_wanted.insert(test);
                self.trace.traced.remove(&test);
                self.trace.tests[test as usize].stale = true;
            }
            let was_red = self.cache.may_be_red() && self.settings.purpose == Purpose::Retry;
            self.cache.set_may_be_red(was_red || (!failing.is_empty() && !self.settings.ignore_failing));
            // The user can mend a test that they have just edited while the rest goes on.
            let is_edited = |test: &TestId| self.cache.changed_test_files().contains(self.trace.test(*test).home());
            let edited = failing.iter().find(|(test, _)| self.settings.purpose == Purpose::Retry || is_edited(test));
            self.failing_named_test = edited.map(|failure| self.describe(failure));
            return Ok(());
        }
        if !failing.is_empty() && (!self.settings.ignore_failing || failing.len() == self.trace.tests.len()) {
            return Err(CannotJudge::Failing(failing.iter().map(|failure| self.describe(failure)).collect()));
        }
        for (&test, failure) in failing {
            let gist: String = failure.lines().next().unwrap_or_default().chars().take(160).collect();
            self.health.put_aside(test, format!("it fails unmutated: {gist}"));
        }
        self.cache.set_may_be_red(false);
        let ran_our_code = self.trace.traced.is_empty() || self.trace.probes.iter().any(|probe| probe.hit_by_test);
        if self.settings.by_command && !ran_our_code { Err(CannotJudge::NothingLoaded) } else { Ok(()) }
    }

    fn is_library(&self, path: &str) -> bool {
        self.libraries.iter().any(|folder| path.starts_with(folder))
    }
}
