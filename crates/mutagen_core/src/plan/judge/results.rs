//! Turns a trial's verdict into a judgement, for the report and the cache.

use std::collections::BTreeSet;

use super::stats::Stats;
use super::trial::MutantTrial;
use super::verdict::Verdict;
use crate::cache::entry::Dependencies;
use crate::cache::verdicts::Cache;
use crate::model::codebase::PlannedMutant;
use crate::model::findings::{Judgement, Status};
use crate::model::footprint::Footprint;
use crate::model::trace::TestId;
use crate::plan::choose::context::{Context, Round};
use crate::plan::choose::ranking::nearest_first;
use crate::plan::choose::route::Reach;
use crate::plan::settings::Purpose;

const COVERING_TESTS_KEPT: usize = 20;

/// Where judgements go.
pub struct Results<'run> {
    /// By mutant.
    pub judgements: &'run mut [Option<Judgement>],
    pub cache: &'run mut Cache,
    pub stats: &'run mut Stats,
    /// The mutants whose judgements nobody has been told of.
    pub news: &'run mut Vec<usize>,
}

impl Results<'_> {
    pub fn add(&mut self, context: &mut Context, trial: &MutantTrial, verdict: Verdict) {
        let (mutant, evidence) = (&context.codebase.mutants[trial.index], &trial.evidence);
        let still_survives = verdict.status == Status::Survived && trial.plan.cleared_in.is_some();
        let earlier = self.cache.entry(mutant).filter(|_| still_survives).map(|entry| &entry.judgement);
        let mut judgement = Judgement {
            status: verdict.status,
            reason: verdict.reason,
            killed_by: verdict.killers.iter().map(|&test| context.trace.test(test).test.id).collect(),
            tests_completed: earlier.map_or(0, |it| it.tests_completed).max(evidence.tests_completed.len() as u32),
            duration_ms: (evidence.seconds * 1e4).round() / 10.0,
            load_time: trial.route.load_time,
            ..Judgement::default()
        };
        describe_coverage(context, mutant, &mut judgement, self.cache.entry(mutant).map(|entry| &entry.judgement));
        let faced: Vec<TestId> = match verdict.killers.first() {
            Some(&killer) => vec![killer],
            None => evidence.tests_completed.iter().copied().collect(),
        };
        self.stats.add(mutant, trial.route.host, verdict.status, evidence.seconds, context.trace.seconds_of(&faced));
        if worth_keeping(context, trial, verdict.status, verdict.wide) {
            let (dependencies, footprint) = dependencies(context, trial, verdict.status, verdict.wide);
            self.cache.store(mutant, &judgement, dependencies, footprint);
        }
        self.judgements[trial.index] = Some(judgement);
        self.news.push(trial.index);
    }

    /// For a verdict that stands, in a suite that was quick enough to trace again.
    pub fn refresh(&mut self, context: &mut Context, index: usize) {
        let mutant = &context.codebase.mutants[index];
        if let Some(judgement) = &mut self.judgements[index] {
            describe_coverage(context, mutant, judgement, None);
            self.cache.refresh(mutant, judgement);
        }
    }

    pub fn withdraw(&mut self, context: &Context, index: usize) {
        self.judgements[index] = None;
        self.cache.forget(&context.codebase.mutants[index]);
    }
}

/// Where some tests were only assumed to reach it, `earlier` knows better.
fn describe_coverage(
    context: &mut Context,
    mutant: &PlannedMutant,
    judgement: &mut Judgement,
    earlier: Option<&Judgement>,
) {
    let mut tests = context.reaching(mutant);
    let at_most = tests.len() as u32;
    let earlier = earlier.filter(|_| context.trace.at(mutant).assumed);
    if let Some(earlier) = earlier {
        let trace = context.trace;
        tests.retain(|test| trace.traced.contains(test) || earlier.covered_by.contains(&trace.test(*test).test.id));
    }
    // The test that runs a class's body is only the one that happened to load it.
    if judgement.load_time && (tests.is_empty() || mutant.placement.at_load) {
        tests.extend(&context.related_to(mutant).tests);
        tests.sort_unstable();
        tests.dedup();
    }
    nearest_first(context.codebase, context.trace, mutant, &mut tests);
    let unlisted = earlier.map_or(0, |it| it.reaching_tests.saturating_sub(it.covered_by.len() as u32));
    let unlisted = unlisted.min(at_most.saturating_sub(tests.len() as u32));
    judgement.reaching_tests = tests.len() as u32 + unlisted;
    let kept = if context.settings.matrix { tests.len() } else { COVERING_TESTS_KEPT };
    judgement.covered_by = tests.iter().take(kept).map(|&test| context.trace.test(test).test.id).collect();
    judgement.observation = context.trace.observation(mutant, earlier.map(|it| it.observation.as_ref()));
}

/// What an outage, a flaky test or a quick run led to should not outlast it.
fn worth_keeping(context: &Context, trial: &MutantTrial, status: Status, wide: bool) -> bool {
    let concerns_it = |test| wide || context.reaches(&context.codebase.mutants[trial.index], test);
    match status {
        _ if context.settings.purpose == Purpose::Rerun => false,
        Status::Killed | Status::Timeout => true,
        Status::RuntimeError => false,
        _ if context.round != Round::Complete => false,
        _ => trial.plan.left_out.is_empty() && !context.health.flaky_tests().any(concerns_it),
    }
}

fn dependencies(context: &Context, trial: &MutantTrial, status: Status, wide: bool) -> (Dependencies, Footprint) {
    let evidence = &trial.evidence;
    match status {
        _ if evidence.depends_on_everything => (Dependencies::Everything, Footprint::default()),
        Status::Killed | Status::Timeout if evidence.kill_fully_recorded => {
            let files = evidence.kill_tests.iter().flat_map(|&test| context.trace.test(test).files.clone());
            let test_files = files.collect::<BTreeSet<_>>().into_iter().collect();
            (Dependencies::Kill { test_files }, evidence.kill_footprint.clone())
        }
        Status::Survived => (Dependencies::Survival { wide }, evidence.detours.clone()),
        Status::NoCoverage if trial.route.reach == Reach::Nowhere => (Dependencies::Unreached, Footprint::default()),
        _ => (Dependencies::Everything, Footprint::default()),
    }
}
