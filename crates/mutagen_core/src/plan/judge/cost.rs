//! What one trial should cost.

use super::tasks::start_seconds;
use super::trial::MutantTrial;
use crate::plan::choose::context::Context;

/// Typical of tested code.
const SURVIVING_SHARE: f64 = 0.2;
/// A kill takes a few tests, counting its repeat and its control.
const TESTS_PER_KILL: f64 = 3.0;

/// The seconds that a trial may take.
#[derive(Clone, Copy)]
pub struct Cost {
    pub start: f64,
    /// Of those that it has yet to face.
    pub all_tests: f64,
    pub kill: f64,
}

impl Cost {
    pub fn of(context: &mut Context, trial: &MutantTrial) -> Self {
        let mut tests = context.can_see(&context.codebase.mutants[trial.index], trial.route.reach);
        tests.retain(|&test| trial.plan.still_counts(context, test) && !trial.plan.passed.contains(&test));
        let (start, all_tests) = (start_seconds(context, trial.route.host), context.trace.seconds_of(&tests));
        let kill = start + all_tests / tests.len().max(1) as f64 * TESTS_PER_KILL;
        Self { start, all_tests, kill: kill.min(all_tests + start) }
    }

    pub fn expected(self) -> f64 {
        self.with_survivors(SURVIVING_SHARE)
    }

    pub fn with_survivors(self, share: f64) -> f64 {
        self.start + share * self.all_tests + (1.0 - share) * self.kill
    }
}
