//! Hands the mutants out to the jobs, and turns their cases into judgements.

use std::collections::{HashMap, VecDeque};

use super::audit::Audit;
use super::case::{Case, Step, Verdict};
use super::codebase::Target;
use super::journal::Journal;
use super::order::{Ending, Host, Next, Order, TestId};
use super::ranking::nearest_first;
use super::route::{Court, Reach, Route};
use super::settings::LoadTime;
use super::stats::Stats;
use crate::cache::{Cache, Dependencies};
use crate::model::findings::{Judgement, Status};

const COVERING_TESTS_KEPT: usize = 20;

#[derive(Default)]
pub struct Judging {
    queue: VecDeque<Case>,
    /// By job: the case that it is on, and the seconds spent on it.
    open: HashMap<usize, (Case, f64)>,
    /// Mutants by the test that killed them, in case it turns out to be flaky.
    kills: HashMap<TestId, Vec<usize>>,
    audit: Audit,
    /// Survivors in the cache that no change has given a test to face.
    pub cleared: usize,
    pub stats: Stats,
}

/// Where judgements go.
pub struct Ledger<'run> {
    /// By target.
    pub judgements: &'run mut [Option<Judgement>],
    pub cache: &'run mut Cache,
}

impl Judging {
    /// Settles at once what needs no run.
    pub fn new(court: &mut Court, ledger: &mut Ledger) -> Self {
        let mut judging = Self::default();
        let mut cases = Vec::new();
        for (index, target) in court.codebase.targets.iter().enumerate() {
            if let Some(kept) = &mut ledger.judgements[index] {
                if ledger.cache.project_changed() {
                    describe_coverage(court, target, kept);
                    ledger.cache.refresh(target, kept);
                }
                continue;
            }
            let route = court.route(target);
            let cleared_in = ledger.cache.survived_in(target, route.reach != Reach::Direct);
            let cleared_in = cleared_in.filter(|_| !court.trace.at(target).hit_by_repeat);
            let mut case = Case::new(index, route, cleared_in);
            if let Some(verdict) = foregone_verdict(court, target, route) {
                judging.close(court, ledger, &case, verdict, 0.0);
            } else if let Some(Step::Decided(verdict)) = cleared_in.map(|_| case.next(court)) {
                judging.close(court, ledger, &case, verdict, 0.0);
                judging.cleared += 1;
            } else {
                cases.push(case);
            }
        }
        // A loader only moves forward. Otherwise neighbours stay together, as they share killers.
        cases.sort_by_key(|case| {
            (case.route.host, if case.route.host == Host::Loader { case.route.loaded_at } else { 0 })
        });
        judging.queue = cases.into();
        judging
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Case> {
        self.queue.iter()
    }

    pub fn next(&mut self, job: usize, court: &mut Court, ledger: &mut Ledger) -> Next {
        loop {
            self.reopen_doubted_kills(court, ledger);
            let Some((mut case, seconds)) = self.open.remove(&job).or_else(|| Some((self.queue.pop_front()?, 0.0)))
            else {
                return if self.open.is_empty() { self.audit.next(job, court) } else { Next::Wait };
            };
            match case.next(court) {
                Step::Run(order) => {
                    self.open.insert(job, (case, seconds));
                    return Next::Order(order);
                }
                Step::Decided(verdict) => self.close(court, ledger, &case, verdict, seconds),
            }
        }
    }

    pub fn record(&mut self, job: usize, court: &mut Court, run: (&Order, &Journal, &Ending), seconds: f64) {
        let (order, journal, ending) = run;
        let Some((case, spent)) = self.open.get_mut(&job) else {
            self.stats.seconds.controls += seconds;
            return self.audit.record(journal, court.reputation);
        };
        case.record(court, order, journal, ending);
        if order.switch.is_none() && order.splice.is_none() {
            self.stats.seconds.controls += seconds;
        } else {
            *spent += seconds;
        }
    }

    /// Judges a mutant again, in a process that goes from the first line of the boot to the last suite hook.
    pub fn reopen_in_fresh_process(&mut self, index: usize, court: &Court, ledger: &mut Ledger) {
        let route = court.route(&court.codebase.targets[index]);
        self.reopen(
            index,
            Route { host: Host::Fresh, reach: Reach::ThroughState, load_time: true, ..route },
            court,
            ledger,
        );
    }

    fn reopen(&mut self, index: usize, route: Route, court: &Court, ledger: &mut Ledger) {
        ledger.judgements[index] = None;
        ledger.cache.forget(&court.codebase.targets[index]);
        self.queue.push_front(Case::new(index, route, None));
    }

    fn reopen_doubted_kills(&mut self, court: &mut Court, ledger: &mut Ledger) {
        for test in court.reputation.take_newly_doubted() {
            for index in self.kills.remove(&test).unwrap_or_default() {
                self.reopen(index, court.route(&court.codebase.targets[index]), court, ledger);
            }
        }
    }

    fn close(&mut self, court: &mut Court, ledger: &mut Ledger, case: &Case, verdict: Verdict, seconds: f64) {
        let target = &court.codebase.targets[case.target];
        if let Some(&killer) = verdict.killers.first() {
            self.kills.entry(killer).or_default().push(case.target);
            self.audit.add(killer);
        }
        let still_survives = verdict.status == Status::Survived && case.roster.cleared_in.is_some();
        let passed_before = if still_survives { ledger.cache.tests_completed(target) } else { 0 };
        let mut judgement = Judgement {
            status: verdict.status,
            reason: verdict.reason,
            killed_by: verdict.killers.iter().map(|&test| court.trace.test(test).test.id).collect(),
            tests_completed: case.evidence.tests_completed().max(passed_before),
            duration_ms: (seconds * 1e4).round() / 10.0,
            load_time: case.route.load_time,
            ..Judgement::default()
        };
        describe_coverage(court, target, &mut judgement);
        let killer_seconds = verdict.killers.first().map(|&test| court.trace.test(test).seconds);
        self.stats.add(
            target,
            case.route.host,
            verdict.status,
            seconds,
            killer_seconds.unwrap_or(case.evidence.faced_seconds),
        );
        if worth_keeping(court, case, verdict.status, verdict.wide) {
            ledger.cache.store(target, &judgement, dependencies(court, case, verdict.status, verdict.wide));
        }
        ledger.judgements[case.target] = Some(judgement);
    }
}

fn foregone_verdict(court: &Court, target: &Target, route: Route) -> Option<Verdict> {
    let (status, reason) = match route.reach {
        Reach::Nowhere if !court.is_loaded(target) => {
            (Status::NoCoverage, Some("no test was seen to `require` or `load` this file".to_owned()))
        }
        Reach::Nowhere => (Status::NoCoverage, None),
        _ if route.load_time && court.settings.load_time == Some(LoadTime::Skip) && !court.settings.verify => {
            (Status::Ignored, Some("it runs while the project loads, and `load_time` is `skip`".to_owned()))
        }
        _ => return None,
    };
    Some(Verdict { status, reason, killers: Vec::new(), wide: false })
}

fn describe_coverage(court: &mut Court, target: &Target, judgement: &mut Judgement) {
    let mut tests = court.reaching(target);
    if tests.is_empty() && judgement.load_time {
        tests = court.related_to(target);
    }
    nearest_first(court.codebase, court.trace, target, &mut tests);
    judgement.reaching_tests = tests.len() as u32;
    let kept = if court.settings.matrix { tests.len() } else { COVERING_TESTS_KEPT };
    judgement.covered_by = tests.iter().take(kept).map(|&test| court.trace.test(test).test.id).collect();
    judgement.observation = court.trace.observation(target);
}

/// What an outage or a flaky test led to should not outlast it.
fn worth_keeping(court: &Court, case: &Case, status: Status, wide: bool) -> bool {
    let concerns_it = |test| wide || court.reaches(&court.codebase.targets[case.target], test);
    match status {
        Status::Killed | Status::Timeout => true,
        Status::RuntimeError => false,
        _ => case.roster.left_out.is_empty() && !court.reputation.flaky_tests().any(concerns_it),
    }
}

fn dependencies(court: &Court, case: &Case, status: Status, wide: bool) -> Dependencies {
    let evidence = &case.evidence;
    match status {
        _ if evidence.depends_on_everything => Dependencies::Everything,
        Status::Killed | Status::Timeout if evidence.kill_fully_recorded => {
            let tests = evidence.kill_tests.iter().map(|&test| court.trace.test(test));
            let mut test_files: Vec<String> = tests.flat_map(|test| test.files.clone()).collect();
            test_files.sort();
            test_files.dedup();
            Dependencies::Kill { methods: evidence.kill_methods.clone(), test_files }
        }
        Status::Survived => Dependencies::Survival { detours: evidence.detours.clone(), wide },
        _ => Dependencies::Everything,
    }
}
