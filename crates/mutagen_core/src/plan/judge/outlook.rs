//! How long the rest of the judging should take: the planned cost of what remains, corrected by what the work so far
//! has cost. It decides nothing.

use std::collections::HashMap;

use super::cost::Cost;
use super::pool::Candidate;
use super::tasks::start_seconds;
use super::trial::{LARGEST_POOL, MutantTrial};
use crate::plan::choose::context::Context;
use crate::plan::choose::route::Reach;
use crate::plan::scheduler::TaskResult;
use crate::plan::settings::QUICK_SUITE_SECONDS;
use crate::protocol::task::Task;

/// The plan counts for as much as this much work that went exactly as planned.
const TRUST_SECONDS: f64 = 0.5;
/// A task that has run for so long without a failure will probably run to its end.
const SETTLED_SECONDS: f64 = 1.0;
/// About so many survivors share a long list of tests.
const POOL_SIZE: f64 = 3.0;

/// Mutants that are alike in these are alike in how far their cost is from the plan: whether they are forked from a
/// booted process, and whether they face only the tests that reach them.
type Kind = (bool, bool);

#[derive(Clone, Copy, Default)]
struct Pace {
    planned: f64,
    spent: f64,
}

struct Running {
    /// The mutant whose trial it is the own task of.
    trial: Option<usize>,
    /// Its tests are among those that some trial has left.
    is_counted: bool,
    planned: f64,
    /// When it was first seen.
    since: Option<f64>,
}

#[derive(Default)]
pub struct Outlook {
    /// By mutant, until it is decided or waits for a pool.
    trials: HashMap<usize, (Kind, Pace)>,
    by_kind: HashMap<Kind, Pace>,
    /// Of the tasks that ran all their tests.
    tasks: Pace,
    /// By job.
    running: HashMap<usize, Running>,
}

impl Pace {
    fn factor(self) -> f64 {
        (self.spent + TRUST_SECONDS) / (self.planned + TRUST_SECONDS)
    }
}

impl Outlook {
    pub fn plan(&mut self, trial: &MutantTrial, cost: Cost) {
        let is_direct = trial.route.reach == Reach::Direct;
        let has_passed = trial.plan.cleared_in.is_some() || !trial.plan.passed.is_empty();
        let sharers = if is_direct || cost.all_tests < QUICK_SUITE_SECONDS { 1.0 } else { POOL_SIZE };
        let cost = Cost { all_tests: cost.all_tests / sharers, ..cost };
        let planned = cost.likely(has_passed);
        self.trials.insert(trial.index, ((trial.route.host.is_booted(), is_direct), Pace { planned, spent: 0.0 }));
    }

    pub fn start(&mut self, job: usize, context: &Context, task: &Task, (trial, is_counted): (Option<usize>, bool)) {
        let planned = start_seconds(context.trace, task.host) + context.trace.seconds_of(&task.tests);
        self.running.insert(job, Running { trial, is_counted, planned, since: None });
    }

    pub fn finish(&mut self, job: usize, result: &TaskResult) {
        let Some(running) = self.running.remove(&job) else { return };
        if let Some((_, pace)) = running.trial.and_then(|index| self.trials.get_mut(&index)) {
            pace.spent += result.seconds;
        }
        if result.journal.test_runs.len() == result.task.tests.len() && running.planned >= SETTLED_SECONDS {
            self.tasks.planned += running.planned;
            self.tasks.spent += result.seconds;
        }
    }

    pub fn settle(&mut self, mutant: usize) {
        if let Some((kind, pace)) = self.trials.remove(&mutant).filter(|(_, pace)| pace.spent > 0.0) {
            let all = self.by_kind.entry(kind).or_default();
            (all.planned, all.spent) = (all.planned + pace.planned, all.spent + pace.spent);
        }
    }

    /// On the clock. `pooled` is the time of the tests that pools have yet to start.
    pub fn seconds_left<'trials>(
        &mut self,
        context: &mut Context,
        (trials, pooled): (impl Iterator<Item = &'trials MutantTrial>, f64),
        (now, jobs): (f64, usize),
    ) -> f64 {
        let slowness = self.tasks.factor();
        let (mut total, mut longest, mut begun) = (pooled * slowness, 0.0_f64, HashMap::new());
        for running in self.running.values_mut() {
            let (planned, elapsed) = (running.planned * slowness, now - *running.since.get_or_insert(now));
            total += if running.is_counted { 0.0 } else { planned } - elapsed.min(planned);
            if elapsed >= SETTLED_SECONDS {
                longest = longest.max(planned - elapsed);
                begun.extend(running.trial.map(|index| (index, planned)));
            }
        }
        for trial in trials {
            let seconds = match self.trials.get(&trial.index) {
                Some((kind, pace)) if !trial.evidence.passed_a_task => {
                    pace.planned * self.by_kind.get(kind).map_or(slowness, |pace| pace.factor())
                }
                _ => Cost::of(context, trial).with_survivors(1.0) * slowness,
            };
            total += seconds.max(begun.get(&trial.index).copied().unwrap_or_default());
        }
        (total / jobs.max(1) as f64).max(longest)
    }
}

/// Mutants of one method or declaration never share a pool.
pub fn seconds_in_pools(context: &Context, candidates: &[Candidate]) -> f64 {
    let mut by_place: HashMap<_, usize> = HashMap::new();
    for mutant in candidates.iter().map(|candidate| &context.codebase.mutants[candidate.trial.index]) {
        let declaration = context.codebase.declaration_of(mutant).map(|it| it.range.start);
        *by_place.entry((mutant.file, mutant.unit, declaration)).or_default() += 1;
    }
    let pools = by_place.into_values().max().unwrap_or_default().max(candidates.len().div_ceil(LARGEST_POOL));
    let all: f64 = candidates.iter().map(|candidate| context.trace.seconds_of(&candidate.tests)).sum();
    pools as f64 * all / candidates.len().max(1) as f64
}
