//! Hands the mutants out to the jobs, and turns their trials into judgements.

use std::collections::{HashMap, HashSet, VecDeque};

use super::final_control::FinalControl;
use super::stats::Stats;
use super::trial::{MutantTrial, Step};
use super::verdict::Verdict;
use crate::cache::stored::Dependencies;
use crate::cache::verdicts::Cache;
use crate::model::codebase::{PlannedMutant, Probe};
use crate::model::findings::{Judgement, Status};
use crate::model::trace::TestId;
use crate::plan::choose::context::Context;
use crate::plan::choose::ranking::nearest_first;
use crate::plan::choose::route::{Reach, Route};
use crate::plan::scheduler::{TaskResult, Work};
use crate::protocol::task::Host;

const COVERING_TESTS_KEPT: usize = 20;

#[derive(Default)]
pub struct Judging {
    queue: VecDeque<MutantTrial>,
    /// By job: the trial that it is on, and the seconds spent on it.
    open: HashMap<usize, (MutantTrial, f64)>,
    /// Mutants by the test that killed them, in case it turns out to be flaky.
    kills: HashMap<TestId, Vec<usize>>,
    final_control: FinalControl,
    /// Survivors in the cache that no change has given a test to face.
    pub cleared: usize,
    pub stats: Stats,
}

/// Where judgements go.
pub struct Results<'run> {
    /// By mutant.
    pub judgements: &'run mut [Option<Judgement>],
    pub cache: &'run mut Cache,
}

impl Judging {
    /// Settles at once what needs no run.
    pub fn new(context: &mut Context, results: &mut Results) -> Self {
        let mut judging = Self::default();
        let mut trials = Vec::new();
        for (index, mutant) in context.codebase.mutants.iter().enumerate() {
            if let Some(kept) = &mut results.judgements[index] {
                if results.cache.project_changed() {
                    describe_coverage(context, mutant, kept);
                    results.cache.refresh(mutant, kept);
                }
                continue;
            }
            let route = context.route(mutant);
            let cleared_in = results.cache.survived_in(mutant, route.reach != Reach::Direct);
            let cleared_in = cleared_in.filter(|_| !context.trace.at(mutant).hit_by_repeat);
            let mut trial = MutantTrial::new(index, route, cleared_in);
            if let Some(verdict) = Verdict::foregone(context, mutant, route) {
                judging.close(context, results, &trial, verdict, 0.0);
            } else if let Some(Step::Decided(verdict)) = cleared_in.map(|_| trial.next(context)) {
                judging.close(context, results, &trial, verdict, 0.0);
                judging.cleared += 1;
            } else {
                trials.push(trial);
            }
        }
        // A loader only moves forward. Otherwise neighbours stay together, as they share killers.
        trials.sort_by_key(|trial| {
            (trial.route.host, if trial.route.host == Host::Loader { trial.route.loaded_at } else { 0 })
        });
        judging.queue = trials.into();
        judging
    }

    pub fn waiting(&self) -> impl Iterator<Item = &MutantTrial> {
        self.queue.iter()
    }

    pub fn next(&mut self, job: usize, context: &mut Context, results: &mut Results) -> Work {
        loop {
            self.reopen_unstable_kills(context, results);
            let Some((mut trial, seconds)) = self.open.remove(&job).or_else(|| Some((self.queue.pop_front()?, 0.0)))
            else {
                return if self.open.is_empty() { self.final_control.next(job, context) } else { Work::Wait };
            };
            match trial.next(context) {
                Step::Run(task) => {
                    self.open.insert(job, (trial, seconds));
                    return Work::Task(task);
                }
                Step::Decided(verdict) => self.close(context, results, &trial, verdict, seconds),
            }
        }
    }

    pub fn record(&mut self, job: usize, context: &mut Context, result: &TaskResult) {
        let TaskResult { task, journal, seconds, .. } = result;

        let Some((trial, spent)) = self.open.get_mut(&job) else {
            self.stats.seconds.controls += seconds;
            return self.final_control.record(journal, context.health);
        };
        trial.record(context, result);
        if task.switch.is_none() && task.splice.is_none() {
            self.stats.seconds.controls += seconds;
        } else {
            *spent += seconds;
        }
    }

    /// Children skip the hooks that follow the last test. The mutants that those could have caught are judged again,
    /// each in a process that goes from the first line of the boot to the last hook.
    pub fn reopen_for_last_hooks(&mut self, ran: &HashSet<Probe>, context: &Context, results: &mut Results) {
        for (index, mutant) in context.codebase.mutants.iter().enumerate() {
            let exposed = match results.judgements[index].as_ref().map(|judgement| judgement.status) {
                Some(Status::Survived) if context.leaks_state(mutant) => !ran.is_empty(),
                Some(Status::Survived | Status::NoCoverage) => ran.contains(&mutant.probe),
                _ => false,
            };
            if exposed {
                let route =
                    Route { host: Host::Fresh, reach: Reach::LeaksState, load_time: true, ..context.route(mutant) };
                self.reopen(index, route, context, results);
            }
        }
    }

    fn reopen(&mut self, index: usize, route: Route, context: &Context, results: &mut Results) {
        results.judgements[index] = None;
        results.cache.forget(&context.codebase.mutants[index]);
        self.queue.push_front(MutantTrial::new(index, route, None));
    }

    fn reopen_unstable_kills(&mut self, context: &mut Context, results: &mut Results) {
        for test in context.health.take_newly_unstable() {
            for index in self.kills.remove(&test).unwrap_or_default() {
                self.reopen(index, context.route(&context.codebase.mutants[index]), context, results);
            }
        }
    }

    fn close(
        &mut self,
        context: &mut Context,
        results: &mut Results,
        trial: &MutantTrial,
        verdict: Verdict,
        seconds: f64,
    ) {
        let mutant = &context.codebase.mutants[trial.index];
        if let Some(&killer) = verdict.killers.first() {
            self.kills.entry(killer).or_default().push(trial.index);
            self.final_control.add(killer);
        }
        let still_survives = verdict.status == Status::Survived && trial.plan.cleared_in.is_some();
        let passed_before = if still_survives { results.cache.tests_completed(mutant) } else { 0 };
        let mut judgement = Judgement {
            status: verdict.status,
            reason: verdict.reason,
            killed_by: verdict.killers.iter().map(|&test| context.trace.test(test).test.id).collect(),
            tests_completed: trial.evidence.tests_completed().max(passed_before),
            duration_ms: (seconds * 1e4).round() / 10.0,
            load_time: trial.route.load_time,
            ..Judgement::default()
        };
        describe_coverage(context, mutant, &mut judgement);
        let killer_seconds = verdict.killers.first().map(|&test| context.trace.test(test).seconds);
        self.stats.add(
            mutant,
            trial.route.host,
            verdict.status,
            seconds,
            killer_seconds.unwrap_or(trial.evidence.faced_seconds),
        );
        if worth_keeping(context, trial, verdict.status, verdict.wide) {
            results.cache.store(mutant, &judgement, dependencies(context, trial, verdict.status, verdict.wide));
        }
        results.judgements[trial.index] = Some(judgement);
    }
}

fn describe_coverage(context: &mut Context, mutant: &PlannedMutant, judgement: &mut Judgement) {
    let mut tests = context.reaching(mutant);
    if tests.is_empty() && judgement.load_time {
        tests = context.related_to(mutant);
    }
    nearest_first(context.codebase, context.trace, mutant, &mut tests);
    judgement.reaching_tests = tests.len() as u32;
    let kept = if context.settings.matrix { tests.len() } else { COVERING_TESTS_KEPT };
    judgement.covered_by = tests.iter().take(kept).map(|&test| context.trace.test(test).test.id).collect();
    judgement.observation = context.trace.observation(mutant);
}

/// What an outage or a flaky test led to should not outlast it.
fn worth_keeping(context: &Context, trial: &MutantTrial, status: Status, wide: bool) -> bool {
    let concerns_it = |test| wide || context.reaches(&context.codebase.mutants[trial.index], test);
    match status {
        Status::Killed | Status::Timeout => true,
        Status::RuntimeError => false,
        _ => trial.plan.left_out.is_empty() && !context.health.flaky_tests().any(concerns_it),
    }
}

fn dependencies(context: &Context, trial: &MutantTrial, status: Status, wide: bool) -> Dependencies {
    let evidence = &trial.evidence;
    match status {
        _ if evidence.depends_on_everything => Dependencies::Everything,
        Status::Killed | Status::Timeout if evidence.kill_fully_recorded => {
            let tests = evidence.kill_tests.iter().map(|&test| context.trace.test(test));
            let mut test_files: Vec<String> = tests.flat_map(|test| test.files.clone()).collect();
            test_files.sort();
            test_files.dedup();
            Dependencies::Kill { methods: evidence.kill_methods.clone(), test_files }
        }
        Status::Survived => Dependencies::Survival { detours: evidence.detours.clone(), wide },
        _ => Dependencies::Everything,
    }
}
