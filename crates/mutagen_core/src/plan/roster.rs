//! Which tests one mutant faces, and in what order.

use super::codebase::Target;
use super::order::TestId;
use super::route::{Court, Reach, Route};

/// Before the wider set, best-first tests get this share of its time: they will run again in it.
const QUICK_SHARE: f64 = 0.15;

#[derive(Default)]
pub struct Roster {
    /// It survived in this cache generation, so tests unchanged since then need not run.
    pub cleared_in: Option<u32>,
    /// Tests that it could not be made to face.
    pub left_out: Vec<TestId>,
    /// The related tests do not pass without others, so it faces the whole suite.
    pub widened: bool,
    /// The last list had all the tests that matter.
    pub complete: bool,
}

impl Roster {
    pub fn best_first(&mut self, court: &mut Court, target: &Target, route: Route) -> Vec<TestId> {
        let direct = route.reach == Reach::Direct;
        let mut tests = if direct { court.reaching(target) } else { court.wider(target, route.reach) };
        tests.retain(|&test| self.still_counts(court, test));
        let planned = tests.len();
        tests.retain(|&test| court.reputation.runs_in_any_order(test));
        self.complete = tests.len() == planned && route.reach != Reach::ThroughState;

        let related = if route.load_time { court.related_to(target) } else { Vec::new() };
        court.ranking.rank(court.codebase, court.trace, target, &mut tests, &related);
        if !self.complete {
            let wider = court.wider(target, route.reach);
            let mut allowance = court.trace.seconds_of(&wider) * QUICK_SHARE;
            let likely = |&test: &TestId| court.reaches(target, test) || court.ranking.has_killed_in(target.file, test);
            tests.retain(|test| {
                let kept = allowance >= 0.0 && (route.load_time || likely(test));
                allowance -= if kept { court.trace.test(*test).seconds } else { 0.0 };
                kept
            });
        }
        tests
    }

    /// `may_skip` if nothing has shown that the mutant, or a test, needs tests that cannot see it to run first.
    pub fn usual_order(&mut self, court: &mut Court, target: &Target, route: Route, may_skip: bool) -> Vec<TestId> {
        self.complete = true;
        let mut tests = if self.widened { court.trace.all_tests() } else { court.wider(target, route.reach) };
        tests.retain(|&test| court.reputation.runs(test) && !self.left_out.contains(&test));
        if !may_skip || !tests.iter().all(|&test| court.reputation.runs_in_any_order(test)) {
            return tests;
        }
        let reaching = court.reaching(target);
        if !route.load_time && court.settings.coverage {
            // What runs before the mutant is first reached cannot see it.
            tests.retain(|test| reaching.first().is_some_and(|first| test >= first));
        }
        if !tests.iter().any(|&test| self.still_counts(court, test)) {
            return Vec::new();
        }
        // The tests that reach it leave the state that the changed ones may see, and a changed one may leave state
        // that any later one sees.
        let first_changed = reaching.iter().find(|&&test| self.still_counts(court, test));
        tests.retain(|test| {
            self.still_counts(court, *test)
                || reaching.binary_search(test).is_ok()
                || first_changed.is_some_and(|first| test > first)
        });
        tests
    }

    fn still_counts(&self, court: &Court, test: TestId) -> bool {
        !self.left_out.contains(&test) && self.cleared_in.is_none_or(|cleared| court.trace.test(test).since > cleared)
    }
}
