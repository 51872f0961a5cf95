//! Hands the trials out to the jobs. A job that finds none helps with another's, or runs a pool.

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use super::evidence::Evidence;
use super::final_control::FinalControl;
use super::outlook::{Outlook, seconds_in_pools};
use super::pool::{Candidate, Pool};
use super::results::Results;
use super::trial::{MutantTrial, Step};
use super::verdict::Verdict;
use crate::digest::Digest;
use crate::model::codebase::Probe;
use crate::model::findings::Status;
use crate::model::trace::{TestId, Trace};
use crate::plan::choose::context::{Context, Round};
use crate::plan::choose::route::{Reach, Route};
use crate::plan::judge::cost::Cost;
use crate::plan::judge::forecast::forecast;
use crate::plan::scheduler::{TaskResult, Work};
use crate::plan::settings::Purpose;
use crate::protocol::command::Forecast;
use crate::protocol::task::{Host, Task};

/// What a job's task is for.
enum Duty {
    Trial(usize),
    SparePiece(usize),
    Pool(usize),
}

/// What a mutant passed in the kill-first round, by the tests' ids.
pub struct HeadStart {
    passed: HashSet<Digest>,
    evidence: Evidence,
}

/// The hooks that follow the suite's last test.
#[derive(Default)]
pub struct LastHooks {
    pub probes: HashSet<Probe>,
    /// The project wrote some, so they may check what the tests have left.
    pub are_own: bool,
}

#[derive(Default)]
pub struct Judging {
    queue: VecDeque<MutantTrial>,
    /// By mutant: the trials that have begun, each with the job that it stays on, whose loader is in the right place.
    open: BTreeMap<usize, (MutantTrial, Option<usize>)>,
    candidates: Vec<Candidate>,
    pools: BTreeMap<usize, Pool>,
    /// By job. A task with no duty is the final control's.
    duties: HashMap<usize, Duty>,
    /// By mutant: its killer and the time, in case that test turns out to be flaky or the suite to have been down.
    kills: BTreeMap<usize, (Option<TestId>, f64)>,
    final_control: FinalControl,
    outlook: Outlook,
    /// By mutant.
    pub head_starts: HashMap<usize, HeadStart>,
    /// Verdicts in the cache that no change has given a test to face.
    pub cleared: usize,
}

impl Judging {
    /// Settles at once what needs no run.
    pub fn new(context: &mut Context, results: &mut Results, mut head_starts: HashMap<usize, HeadStart>) -> Self {
        let mut judging = Self::default();
        let mut trials = Vec::new();
        let refreshes = results.cache.project_changed() && context.round == Round::Complete && context.is_quick_suite();
        for (index, mutant) in context.codebase.mutants.iter().enumerate() {
            if results.judgements[index].is_some() {
                refreshes.then(|| results.refresh(context, index));
                continue;
            }
            let route = context.route(mutant);
            let may_reuse = context.settings.purpose != Purpose::Rerun && !context.trace.at(mutant).hit_by_repeat;
            let cleared_in = results.cache.survived_in(mutant, route.reach != Reach::Direct).filter(|_| may_reuse);
            let mut trial = MutantTrial::new(index, route, cleared_in);
            head_starts.remove(&index).into_iter().for_each(|head_start| head_start.give_to(&mut trial, context.trace));
            match Verdict::foregone(context, mutant, route) {
                Some(verdict) => judging.close(context, results, trial, verdict),
                None if cleared_in.is_some() && trial.plan.passed.is_empty() => match trial.next(context) {
                    Step::Decided(verdict) => {
                        judging.cleared += usize::from(context.round != Round::KillFirst);
                        judging.close(context, results, trial, verdict);
                    }
                    _ => trials.push(MutantTrial::new(index, route, cleared_in)),
                },
                None => trials.push(trial),
            }
        }
        if context.settings.time_limit.is_some() {
            trials.sort_by_cached_key(|trial| (Cost::of(context, trial).expected() * 1e3) as u64);
        }
        // A loader only moves forward. Otherwise neighbours stay together, as they share killers.
        trials.sort_by_key(|trial| {
            (trial.route.host, (trial.route.host == Host::Loader).then_some(trial.route.loaded_at))
        });
        judging.queue = trials.into();
        judging
    }

    pub fn forecast(&mut self, context: &mut Context) -> Forecast {
        forecast(context, self.queue.iter(), &mut self.outlook)
    }

    pub fn waiting(&self) -> usize {
        let pooled: usize = self.pools.values().map(|pool| pool.members.len()).sum();
        self.queue.len() + self.open.len() + self.candidates.len() + pooled
    }

    pub fn seconds_left(&mut self, context: &mut Context, now: f64, jobs: usize) -> f64 {
        let in_pools: f64 = self.pools.values().map(|pool| context.trace.seconds_of(&pool.tests)).sum();
        let pooled = in_pools + seconds_in_pools(context, &self.candidates);
        let trials = self.queue.iter().chain(self.open.values().map(|(trial, _)| trial));
        self.outlook.seconds_left(context, (trials, pooled), (now, jobs))
    }

    pub fn next(&mut self, job: usize, context: &mut Context, results: &mut Results) -> Work {
        let work = self.find_work(job, context, results);
        if let Work::Task(task) = &work {
            let part = match self.duties.get(&job) {
                Some(Duty::Trial(index)) => (Some(*index), true),
                other => (None, matches!(other, Some(Duty::SparePiece(_)))),
            };
            self.outlook.start(job, context, task, part);
        }
        work
    }

    fn find_work(&mut self, job: usize, context: &mut Context, results: &mut Results) -> Work {
        loop {
            self.reopen_doubtful_kills(context, results);
            if context.health.outage.is_some() {
                return Work::Done;
            }
            if let Some(task) = self.next_of_a_trial(job, context, results).or_else(|| self.next_piece(job, context)) {
                return Work::Task(Box::new(task));
            }
            // An open trial may yet join a pool, which saves more than the wait costs.
            if !self.open.is_empty() || (self.candidates.is_empty() && !self.pools.is_empty()) {
                return Work::Wait;
            }
            if self.candidates.is_empty() {
                return self.final_control.next(job, context);
            }
            let pool = Pool::gather(&mut self.candidates, context.codebase);
            self.keep_pool(pool.members[0].index, pool);
        }
    }

    pub fn record(&mut self, job: usize, context: &mut Context, results: &mut Results, result: &TaskResult) {
        self.outlook.finish(job, result);
        results.stats.now = result.at;
        (context.health.controls.now, context.health.controls.last_task_seconds) = (result.at, result.seconds);
        results.stats.seconds.controls += if result.task.is_mutated() { 0.0 } else { result.seconds };
        results.cache.note_inputs(result.journal.all_uses());
        match self.duties.remove(&job) {
            Some(Duty::Trial(index)) => self.open.get_mut(&index).expect("its job has it").0.record(context, result),
            Some(Duty::SparePiece(index)) => {
                if let Some((trial, _)) = self.open.get_mut(&index) {
                    trial.record_piece(context, result, result.seconds);
                }
            }
            Some(Duty::Pool(first)) => {
                let mut pool = self.pools.remove(&first).expect("a pool waits for its pieces");
                pool.record(context, result);
                self.keep_pool(first, pool);
            }
            None => self.final_control.record(&result.journal, context.health),
        }
    }

    /// Children skip the hooks that follow the last test. The mutants that those could have caught are judged again,
    /// each in a process that goes from the first line of the boot to the last hook.
    pub fn reopen_for_last_hooks(&mut self, hooks: &LastHooks, context: &Context, results: &mut Results) {
        for (index, mutant) in context.codebase.mutants.iter().enumerate() {
            let exposed = match results.judgements[index].as_ref().map(|judgement| judgement.status) {
                Some(Status::Survived) if context.leaks_state(mutant) => hooks.are_own || !hooks.probes.is_empty(),
                Some(Status::Survived | Status::NoCoverage) => hooks.probes.contains(&mutant.probe),
                _ => false,
            };
            if exposed {
                let route =
                    Route { host: Host::Fresh, reach: Reach::LeaksState, load_time: true, ..context.route(mutant) };
                results.withdraw(context, index);
                self.queue.push_front(MutantTrial::new(index, route, None));
            }
        }
    }

    /// Of the job's own trial, of one that was left to wait, or of a new one.
    fn next_of_a_trial(&mut self, job: usize, context: &mut Context, results: &mut Results) -> Option<Task> {
        let on = |owner| self.open.iter().filter(move |(_, (_, own))| *own == owner).map(|(&index, _)| index);
        let mut begun: VecDeque<usize> = on(Some(job)).chain(on(None)).collect();
        loop {
            let (mut trial, has_begun) = match begun.pop_front() {
                Some(index) => (self.open.remove(&index)?.0, true),
                None => (self.take_new_trial(job, context)?, false),
            };
            let untried_is_next = self.queue.front().is_some_and(|next| !next.evidence.passed_a_task);
            if has_begun && untried_is_next && context.settings.time_limit.is_some() && trial.is_long(context) {
                self.queue.push_back(trial);
                continue;
            }
            match trial.next(context) {
                Step::Run(task) => {
                    self.duties.insert(job, Duty::Trial(trial.index));
                    self.open.insert(trial.index, (trial, Some(job)));
                    return Some(task);
                }
                Step::Wait => _ = self.open.insert(trial.index, (trial, None)),
                Step::Pool(pass, tests) => {
                    self.outlook.settle(trial.index);
                    self.candidates.push(Candidate::new(context, trial, pass, tests));
                }
                Step::Decided(verdict) => self.close(context, results, trial, verdict),
            }
        }
    }

    /// A loader's trials are the longest. One job starts on them, so that the others are not left idle at the end.
    fn take_new_trial(&mut self, job: usize, context: &Context) -> Option<MutantTrial> {
        // A kill that is repeated alone would have to wait for them.
        let repeats_alone = context.is_quick_suite() && context.health.is_early();
        let is_open_ended = context.round == Round::Complete && context.settings.time_limit.is_none();
        let longest_first = job == 1 && is_open_ended && !repeats_alone;
        let on_loader = longest_first.then(|| self.queue.iter().position(|trial| trial.route.host == Host::Loader));
        self.queue.remove(on_loader.flatten().unwrap_or(0))
    }

    fn next_piece(&mut self, job: usize, context: &mut Context) -> Option<Task> {
        let mut trials = self.open.iter_mut();
        let spare =
            trials.find_map(|(&index, (trial, _))| Some((Duty::SparePiece(index), trial.spare_piece(context)?)));
        let pooled = || self.pools.iter_mut().find_map(|(&first, pool)| Some((Duty::Pool(first), pool.next(context)?)));
        let (duty, task) = spare.or_else(pooled)?;
        self.duties.insert(job, duty);
        Some(task)
    }

    /// A pool goes by the mutant of its first member.
    fn keep_pool(&mut self, first: usize, pool: Pool) {
        if pool.is_over() { self.queue.extend(pool.members) } else { _ = self.pools.insert(first, pool) }
    }

    fn reopen_doubtful_kills(&mut self, context: &mut Context, results: &mut Results) {
        let (tests, since) = (context.health.take_newly_unstable(), context.health.doubt_since.take());
        if tests.is_empty() && since.is_none() {
            return;
        }
        self.kills.retain(|&index, &mut (killer, at)| {
            let stands = killer.is_none_or(|test| !tests.contains(&test)) && since.is_none_or(|since| at < since);
            if !stands {
                results.withdraw(context, index);
                self.queue.push_front(MutantTrial::new(index, context.route(&context.codebase.mutants[index]), None));
            }
            stands
        });
    }

    fn close(&mut self, context: &mut Context, results: &mut Results, trial: MutantTrial, verdict: Verdict) {
        self.outlook.settle(trial.index);
        let is_final = matches!(verdict.status, Status::Killed | Status::Timeout | Status::Ignored);
        if context.round == Round::KillFirst && !is_final {
            self.head_starts.insert(trial.index, HeadStart::of(trial, context.trace));
            return;
        }
        if matches!(verdict.status, Status::Killed | Status::Timeout) {
            self.kills.insert(trial.index, (verdict.killers.first().copied(), context.health.controls.now));
            verdict.killers.first().inspect(|&&killer| self.final_control.add(killer));
        }
        results.add(context, &trial, verdict);
    }
}

impl HeadStart {
    fn of(trial: MutantTrial, trace: &Trace) -> Self {
        Self {
            passed: trial.plan.passed.iter().map(|&test| trace.test(test).test.id).collect(),
            evidence: trial.evidence,
        }
    }

    fn give_to(self, trial: &mut MutantTrial, trace: &Trace) {
        let passed = trace.all_tests().into_iter().filter(|&test| self.passed.contains(&trace.test(test).test.id));
        trial.plan.passed = passed.collect();
        // The files that were not loaded then may fail to load with it.
        trial.evidence = Evidence { tests_completed: trial.plan.passed.clone(), passed_a_task: false, ..self.evidence };
    }
}
