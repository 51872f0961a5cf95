//! How long a run should still take before its last mutants have their tests. It decides nothing.

use super::run::Run;
use super::scheduler::Scheduler;
use crate::plan::judge::cost::Cost;
use crate::plan::judge::judging::Judging;
use crate::plan::trace::tracing::Tracing;

/// Of the first pass: the tests that then run a second time, in cold processes.
const REPEATED_SHARE: f64 = 0.2;
/// The likely tests are often a project's quickest, so its boot is taken as a second hint of what a test costs.
const TESTS_PER_BOOT: f64 = 25.0;
/// A piece's own pace counts as much as all the pieces' once it has run so many tests.
const TESTS_TO_TRUST: f64 = 10.0;

/// Of a job's present task: how many tests have finished, and in how many seconds.
pub type Underway = (usize, f64);

pub struct TimeLeft<'planner> {
    pub run: &'planner Run,
    pub scheduler: &'planner Scheduler,
    pub judging: &'planner Judging,
}

impl TimeLeft<'_> {
    /// `underway` is by job.
    pub fn while_tracing(&self, tracing: &Tracing, underway: &[Underway]) -> f64 {
        let (trace, jobs) = (&self.run.trace, self.scheduler.jobs as f64);
        // A piece starts cold. What its first tests load, about as much as a boot does, says nothing of the others.
        let warm = |&(tests, seconds): &Underway| (tests, (seconds - trace.boot_seconds).max(seconds / 2.0));
        let running: Vec<_> =
            self.scheduler.tasks().filter_map(|(job, it)| Some((it, warm(underway.get(job)?)))).collect();
        let in_first_pass = running.iter().map(|it| it.1).filter(|_| tracing.is_in_first_pass());
        let (tests, seconds) = in_first_pass.fold(tracing.first_pass, |all, it| (all.0 + it.0, all.1 + it.1));
        let pace = seconds / tests.max(1) as f64;

        let rests = running.iter().map(|&(task, (finished, seconds))| match tracing.is_in_first_pass() {
            true => {
                let own_pace = (seconds + TESTS_TO_TRUST * pace) / (finished as f64 + TESTS_TO_TRUST);
                task.tests.len().saturating_sub(finished) as f64 * own_pace
            }
            false => (2.0 * trace.seconds_of(&task.tests) - seconds).max(0.0),
        });
        let (begun, longest) = rests.fold((0.0, 0.0_f64), |(all, longest), rest| (all + rest, longest.max(rest)));
        let all = begun + tracing.tests_waiting() as f64 * pace;
        let repeats = if tracing.is_in_first_pass() { (seconds + all) * REPEATED_SHARE } else { 0.0 };
        let warming_up = trace.boot_seconds;
        longest.max(all / jobs) + warming_up + (repeats + self.guess_judging(pace)) / jobs
    }

    /// The complete round's, for the mutants that have outlived the likely tests.
    pub fn in_the_next_round(&self) -> f64 {
        let Run { trace, beyond_likely: (unmapped, mapped_seconds), .. } = self.run;
        let seen = trace.seconds_of(&Vec::from_iter(trace.traced.iter().copied())) / trace.traced.len().max(1) as f64;
        let pace = (seen + trace.boot_seconds / TESTS_PER_BOOT) / 2.0;
        let tracing = (*unmapped as f64 * pace + mapped_seconds) * (1.0 + REPEATED_SHARE);
        let outlivers = self.judging.head_starts.keys().map(|&index| &self.run.codebase.mutants[index]);
        let tests = self.run.suite().iter().map(|file| file.outline.tests).sum();
        let judging: f64 = outlivers.map(|it| Cost::guess(it, trace, (tests, pace)).likely(true)).sum();
        2.0 * trace.boot_seconds + (tracing + judging) / self.scheduler.jobs as f64
    }

    /// On one job. `pace` is the seconds of a typical test.
    fn guess_judging(&self, pace: f64) -> f64 {
        let Run { trace, codebase, judgements, health, .. } = self.run;
        let tests = trace.tests.len() - health.not_wanted.len();
        let waiting = codebase.mutants.iter().enumerate().filter(|(index, _)| judgements[*index].is_none());
        let has_passed = |index| self.judging.head_starts.contains_key(&index);
        waiting.map(|(index, mutant)| Cost::guess(mutant, trace, (tests, pace)).likely(has_passed(index))).sum()
    }
}
