//! Which tests one mutant faces, and in what order.

use std::collections::{HashMap, HashSet};

use super::context::{Context, Round};
use super::route::{Reach, Route};
use crate::model::codebase::PlannedMutant;
use crate::model::trace::TestId;

/// Before the wider set, best-first tests get this share of its time: they will run again in it.
const QUICK_SHARE: f64 = 0.15;

#[derive(Default)]
pub struct TestPlan {
    /// It survived in this cache generation, so tests unchanged since then need not run.
    pub cleared_in: Option<u32>,
    /// Tests that it could not be made to face.
    pub left_out: Vec<TestId>,
    /// The related tests do not pass without others, so it faces the whole suite.
    pub widened: bool,
    /// The last list had all the tests that matter.
    pub complete: bool,
    /// Their order does not matter, so they can be run piece by piece, and by several jobs.
    pub in_pieces: bool,
    pub passed: HashSet<TestId>,
    /// In pieces that some job is running now.
    pub running: HashSet<TestId>,
    /// It failed in another job's piece, or in a pool.
    pub first: Option<TestId>,
}

impl TestPlan {
    /// The tests that it has yet to face in any order.
    pub fn best_first(&mut self, context: &mut Context, mutant: &PlannedMutant, route: Route) -> Vec<TestId> {
        let mut tests = context.can_see(mutant, route.reach);
        tests.retain(|&test| self.still_counts(context, test));
        let planned = tests.len();
        tests.retain(|&test| context.health.runs_in_any_order(test));
        self.complete = tests.len() == planned && route.reach != Reach::LeaksState;
        self.in_pieces = self.complete || (route.reach != Reach::LeaksState && !context.is_quick_suite());
        tests.retain(|test| !self.passed.contains(test));

        let related = if route.load_time { context.related_to(mutant).tests.clone() } else { Vec::new() };
        context.ranking.rank(context.codebase, context.trace, mutant, &mut tests, &related);
        tests.sort_by_key(|&test| Some(test) != self.first);
        if !self.in_pieces {
            let wider = context.wider(mutant, route.reach);
            let share = if context.round == Round::KillFirst { 1.0 } else { QUICK_SHARE };
            let mut allowance = context.trace.seconds_of(&wider) * share;
            let has_killed = |test| context.ranking.has_killed_in(mutant.file, test);
            let at_load = |test| route.load_time && (context.is_quick_suite() || related.binary_search(&test).is_ok());
            let likely: HashSet<TestId> = tests
                .iter()
                .copied()
                .filter(|&it| context.reaches(mutant, it) || has_killed(it) || at_load(it))
                .collect();
            tests.retain(|test| {
                let kept = allowance >= 0.0 && likely.contains(test);
                allowance -= if kept { context.trace.test(*test).seconds } else { 0.0 };
                kept
            });
        }
        tests
    }

    /// The tests that need others, each after those that come before it in its file.
    pub fn own_files(&mut self, context: &mut Context, mutant: &PlannedMutant, route: Route) -> Vec<TestId> {
        self.complete = true;
        let mut needy = context.can_see(mutant, route.reach);
        needy.retain(|&test| self.still_counts(context, test) && !context.health.runs_in_any_order(test));
        let last: HashMap<&str, TestId> = needy.iter().map(|&test| (context.trace.test(test).home(), test)).collect();
        let is_needed = |test: TestId| last.get(context.trace.test(test).home()).is_some_and(|&last| test <= last);
        let runs = |test: TestId| context.health.runs(test) && !self.left_out.contains(&test);
        context.trace.all_tests().into_iter().filter(|&test| is_needed(test) && runs(test)).collect()
    }

    /// `may_skip` if nothing has shown that the mutant, or a test, needs tests that cannot see it to run first.
    pub fn usual_order(
        &mut self,
        context: &mut Context,
        mutant: &PlannedMutant,
        route: Route,
        may_skip: bool,
    ) -> Vec<TestId> {
        self.complete = true;
        let mut tests = if self.widened { context.trace.all_tests() } else { context.wider(mutant, route.reach) };
        tests.retain(|&test| context.health.runs(test) && !self.left_out.contains(&test));
        if !may_skip || !tests.iter().all(|&test| context.health.runs_in_any_order(test)) {
            return tests;
        }
        let reaching = context.reaching(mutant);
        // Of the tests that need a value which is computed once, the map knows only some.
        let knows_the_first = context.trace.traced_all() || !context.trace.at(mutant).computed_once();
        let setters =
            reaching.last().map(|&last| context.setters_before(mutant, route.reach, last)).unwrap_or_default();
        if !route.load_time && context.settings.coverage && knows_the_first {
            // What runs before the mutant is first reached cannot see it, but may set the state that it finds.
            tests.retain(|test| reaching.first().is_some_and(|first| test >= first) || setters.contains(test));
        }
        if !tests.iter().any(|&test| self.still_counts(context, test)) {
            return Vec::new();
        }
        // The tests that reach it leave the state that the changed ones may see, and a changed one may leave state
        // that any later one sees.
        let first_changed = reaching.iter().find(|&&test| self.still_counts(context, test));
        tests.retain(|test| {
            self.still_counts(context, *test)
                || reaching.binary_search(test).is_ok()
                || setters.contains(test)
                || first_changed.is_some_and(|first| test > first)
        });
        tests
    }

    pub fn still_counts(&self, context: &Context, test: TestId) -> bool {
        !self.left_out.contains(&test) && self.cleared_in.is_none_or(|cleared| context.trace.test(test).since > cleared)
    }
}
