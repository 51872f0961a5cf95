//! Which tests one mutant faces, and in what order.

use super::context::Context;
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
}

impl TestPlan {
    pub fn best_first(&mut self, context: &mut Context, mutant: &PlannedMutant, route: Route) -> Vec<TestId> {
        let mut tests = context.can_see(mutant, route.reach);
        tests.retain(|&test| self.still_counts(context, test));
        let planned = tests.len();
        tests.retain(|&test| context.health.runs_in_any_order(test));
        self.complete = tests.len() == planned && route.reach != Reach::LeaksState;

        let related = if route.load_time { context.related_to(mutant) } else { Vec::new() };
        context.ranking.rank(context.codebase, context.trace, mutant, &mut tests, &related);
        if !self.complete {
            let wider = context.wider(mutant, route.reach);
            let mut allowance = context.trace.seconds_of(&wider) * QUICK_SHARE;
            let likely =
                |&test: &TestId| context.reaches(mutant, test) || context.ranking.has_killed_in(mutant.file, test);
            tests.retain(|test| {
                let kept = allowance >= 0.0 && (route.load_time || likely(test));
                allowance -= if kept { context.trace.test(*test).seconds } else { 0.0 };
                kept
            });
        }
        tests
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
        if !route.load_time && context.settings.coverage {
            // What runs before the mutant is first reached cannot see it.
            tests.retain(|test| reaching.first().is_some_and(|first| test >= first));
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
                || first_changed.is_some_and(|first| test > first)
        });
        tests
    }

    fn still_counts(&self, context: &Context, test: TestId) -> bool {
        !self.left_out.contains(&test) && self.cleared_in.is_none_or(|cleared| context.trace.test(test).since > cleared)
    }
}
