//! What one trial should cost.

use super::tasks::start_seconds;
use super::trial::MutantTrial;
use crate::model::codebase::PlannedMutant;
use crate::model::trace::Trace;
use crate::plan::choose::context::Context;
use crate::protocol::task::Host;

/// Typical of tested code.
const SURVIVING_SHARE: f64 = 0.2;
/// Of the mutants that have already passed some tests, in an earlier round or run.
const SURVIVING_AGAIN: f64 = 0.8;
/// Of the suite's tests: those that typically reach a method, and those that have to do with a class body.
const REACHING_SHARE: f64 = 0.05;
const RELATED_SHARE: f64 = 0.3;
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
        let all_tests = context.trace.seconds_of(&tests);
        Self::new(start_seconds(context.trace, trial.route.host), all_tests, all_tests / tests.len().max(1) as f64)
    }

    /// Before a trace has said which of so many tests reach it, each of which takes about `pace` seconds.
    pub fn guess(mutant: &PlannedMutant, trace: &Trace, (tests, pace): (usize, f64)) -> Self {
        let (host, share) = mutant.unit.map_or((Host::Loader, RELATED_SHARE), |_| (Host::Slot, REACHING_SHARE));
        Self::new(start_seconds(trace, host), (tests as f64 * share).max(1.0) * pace, pace)
    }

    fn new(start: f64, all_tests: f64, pace: f64) -> Self {
        Self { start, all_tests, kill: start + all_tests.min(pace * TESTS_PER_KILL) }
    }

    pub fn expected(self) -> f64 {
        self.likely(false)
    }

    pub fn likely(self, has_passed_some: bool) -> f64 {
        self.with_survivors(if has_passed_some { SURVIVING_AGAIN } else { SURVIVING_SHARE })
    }

    pub fn with_survivors(self, share: f64) -> f64 {
        self.start + share * self.all_tests + (1.0 - share) * self.kill
    }
}
