//! The judging of one mutant, order by order.
//!
//! It first faces the tests that can see it, best first. If it survives those and could affect others, or a failure
//! depended on the order, it faces the wider set in the usual order, which is what the plain suite would do.

use super::accusation::{Accusation, Check, Ruling};
use super::codebase::Target;
use super::evidence::Evidence;
use super::journal::Journal;
use super::limits;
use super::order::{Ending, Host, Order, TestId};
use super::outcome::{Cause, Outcome, Stop};
use super::roster::Roster;
use super::route::{Court, Reach, Route};
use super::tracing::CHEAP_SUITE_SECONDS;
use crate::model::findings::Status;

/// Running such a test again costs less than a fork.
const CHEAP_TEST_SECONDS: f64 = 0.02;
/// No job waits long for another in such a suite.
const QUICK_SUITE_SECONDS: f64 = 3.0;
const MOST_LOSSES: u32 = 3;
const MOST_RETRIALS: u32 = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
enum Stage {
    BestFirst,
    UsualOrder,
    /// It is killed; these tests have yet to say whether they catch it too.
    Matrix(Vec<TestId>),
}

pub struct Verdict {
    pub status: Status,
    pub reason: Option<String>,
    pub killers: Vec<TestId>,
    /// It faced tests beyond those that reach it.
    pub wide: bool,
}

pub enum Step {
    Run(Order),
    Decided(Verdict),
}

pub struct Case {
    pub target: usize,
    pub route: Route,
    pub evidence: Evidence,
    pub roster: Roster,
    stage: Stage,
    accusation: Option<Accusation>,
    verdict: Option<Verdict>,
    /// Tests whose failure did not hold up, once for each time.
    unproven: Vec<TestId>,
    losses: u32,
    retrials: u32,
}

impl Case {
    pub fn new(target: usize, route: Route, cleared_in: Option<u32>) -> Self {
        let whole_at_once = route.reach == Reach::ThroughState && (route.host == Host::Fresh || cleared_in.is_some());
        Self {
            target,
            route,
            evidence: Evidence::default(),
            roster: Roster { cleared_in, ..Roster::default() },
            stage: if whole_at_once { Stage::UsualOrder } else { Stage::BestFirst },
            accusation: None,
            verdict: None,
            unproven: Vec::new(),
            losses: 0,
            retrials: 0,
        }
    }

    pub fn next(&mut self, court: &mut Court) -> Step {
        let target = &court.codebase.targets[self.target];
        loop {
            if let Some(mut accusation) = self.accusation.take() {
                match accusation.next(court.reputation) {
                    Ok(ruling) => self.rule(court, target, accusation, ruling),
                    Err(check) => {
                        self.accusation = Some(accusation);
                        return Step::Run(self.order(court, check));
                    }
                }
            }
            let tests = match &self.stage {
                Stage::Matrix(tests) if !tests.is_empty() => tests.clone(),
                _ if self.verdict.is_some() => return Step::Decided(self.verdict.take().expect("just checked")),
                _ => self.choose_tests(court, target),
            };
            // With no test to run, a load-time mutant can still break loading.
            if tests.is_empty() && !(self.route.load_time && self.roster.complete && self.roster.cleared_in.is_none()) {
                self.passed(court, target);
                continue;
            }
            let isolation = court.reputation.isolation_for(&tests);
            return Step::Run(self.order(court, Check { tests, mutated: true, host: self.route.host, isolation }));
        }
    }

    pub fn record(&mut self, court: &mut Court, order: &Order, journal: &Journal, ending: &Ending) {
        let target = &court.codebase.targets[self.target];
        let outcome = Outcome::of(order, journal, ending);
        if let Outcome::Lost(reason) = &outcome {
            return self.lose(reason);
        }
        if order.host == Host::Loader {
            court
                .reputation
                .passed_in_loader(journal.turns.iter().filter(|turn| turn.passed()).filter_map(|turn| turn.test));
        }
        if let Some(accusation) = &mut self.accusation {
            if accusation.record(outcome, court.reputation) {
                self.evidence.add_kill(
                    court,
                    journal,
                    self.stage == Stage::BestFirst && self.route.reach != Reach::ThroughState,
                );
            }
            return;
        }
        if matches!(self.stage, Stage::Matrix(_)) {
            return self.add_killers(journal, ending);
        }
        match outcome {
            Outcome::Stopped(stop) => {
                self.evidence.add_kill(court, journal, self.stage == Stage::BestFirst);
                self.accusation = Some(self.accuse(court, target, stop, journal));
            }
            _ => {
                self.evidence.add_pass(court, journal);
                self.passed(court, target);
            }
        }
    }

    fn accuse(&self, court: &mut Court, target: &Target, stop: Stop, journal: &Journal) -> Accusation {
        let suspect = stop.culprit.filter(|_| journal.in_effect && stop.cause != Cause::Runaway);
        let mut accusation = Accusation::new(stop, self.route.host, journal, court.reputation);
        let Some(culprit) = suspect else { return accusation };
        if court.reputation.is_early_and_new(&accusation.stop) && court.trace.suite_seconds() < QUICK_SUITE_SECONDS {
            accusation.repeat_alone();
        }
        let any_order_will_do = match self.route.reach {
            Reach::Direct => court.trace.shuffled,
            reach => reach == Reach::AtLoad,
        };
        match self.stage {
            // The tests before it may have set it up to fail as they would not in a plain run.
            Stage::BestFirst if !any_order_will_do => {
                let earlier = court.setters_before(target, self.route.reach, culprit);
                accusation.retry_after(earlier, Ruling::NeedsUsualOrder);
            }
            // It is killed, but a kill by fewer tests has a cheaper control, and outlasts more changes in the cache.
            Stage::UsualOrder if self.route.host != Host::Fresh && accusation.is_repeatable() => {
                accusation.retry_after(court.setters_before(target, self.route.reach, culprit), Ruling::Upheld);
            }
            _ => {}
        }
        accusation
    }

    fn choose_tests(&mut self, court: &mut Court, target: &Target) -> Vec<TestId> {
        if self.stage == Stage::UsualOrder || court.reputation.priming_failed {
            self.route.host = self.route.host.max(Host::Slot);
        }
        if self.stage == Stage::BestFirst {
            return self.roster.best_first(court, target, self.route);
        }
        let reaches_it = self.evidence.in_effect || self.roster.cleared_in.is_some();
        let may_skip = reaches_it && self.retrials == 0 && self.route.host != Host::Fresh;
        self.roster.usual_order(court, target, self.route, may_skip)
    }

    fn order(&self, court: &Court, Check { tests, mutated, host, isolation }: Check) -> Order {
        let target = &court.codebase.targets[self.target];
        let branch = target.placement.branch.filter(|_| host.is_booted());
        Order {
            host,
            title: if mutated { target.mutant.id.clone() } else { "control".to_owned() },
            deadline: limits::deadline(court.settings, court.trace, host, &tests),
            tests,
            fail_fast: !matches!(self.stage, Stage::Matrix(_)),
            retry_within: match host {
                _ if !mutated || self.accusation.is_some() || self.verdict.is_some() => 0.0,
                Host::Primed | Host::Slot => CHEAP_TEST_SECONDS,
                Host::Loader | Host::Fresh => court.trace.boot_seconds,
            },
            seed: 0,
            trace: None,
            file: Some(court.settings.real_path(court.codebase.path_of(target))),
            switch: branch.filter(|_| mutated).map(|branch| (target.probe, branch)),
            splice: (mutated && branch.is_none()).then_some(self.target),
            isolation,
        }
    }

    fn passed(&mut self, court: &mut Court, target: &Target) {
        let in_effect = self.evidence.in_effect || self.roster.cleared_in.is_some();
        let has_tests = self.route.load_time || !court.reaching(target).is_empty();
        if self.stage == Stage::BestFirst
            && (has_tests || !court.settings.coverage)
            && !(self.roster.complete && in_effect)
        {
            self.stage = Stage::UsualOrder;
            return;
        }
        let wide = self.stage == Stage::UsualOrder || self.route.reach != Reach::Direct;
        let (status, reason) = match () {
            () if !court.settings.coverage => (Status::Survived, None),
            () if !has_tests && court.trace.at(target).hit_by_test => {
                (Status::NoCoverage, Some("only tests that were set aside reach it".to_owned()))
            }
            () if !has_tests => (Status::NoCoverage, None),
            () if !in_effect => (Status::NoCoverage, Some("the tests that once reached it did not again".to_owned())),
            () if !self.roster.left_out.is_empty() => {
                let names: Vec<&str> =
                    self.roster.left_out.iter().map(|&test| court.trace.test(test).test.name.as_str()).collect();
                (
                    Status::Survived,
                    Some(format!("did not face tests that fail for other reasons: {}", names.join(", "))),
                )
            }
            () if wide && !self.roster.widened && !court.faces_all_tests() => {
                let (faced, all) = (court.wider(target, self.route.reach).len(), court.trace.tests.len());
                (
                    Status::Survived,
                    Some(format!("faced the {faced} related tests of {all}; `--load-time all` runs all")),
                )
            }
            () => (Status::Survived, None),
        };
        self.verdict = Some(Verdict { status, reason, killers: Vec::new(), wide });
    }

    fn rule(&mut self, court: &mut Court, target: &Target, accusation: Accusation, ruling: Ruling) {
        let stop = accusation.stop;
        match ruling {
            Ruling::Upheld => {
                let took_them_all = accusation.sequence.len() > 1 && accusation.sequence == stop.sequence;
                self.evidence.depends_on_everything |= self.stage == Stage::UsualOrder && took_them_all;
                return self.convict(court, target, stop);
            }
            Ruling::NeedsUsualOrder => self.stage = Stage::UsualOrder,
            Ruling::Clash => {}
            Ruling::NotRepeated => self.distrust(court, &stop),
            Ruling::Unmutated(unmutated) => self.avoid(court, unmutated),
        }
        self.retrials += 1;
        if self.retrials > MOST_RETRIALS {
            self.fail(format!("its tests keep failing for other reasons, last with: {}", stop.reason));
        }
    }

    fn convict(&mut self, court: &mut Court, target: &Target, stop: Stop) {
        let known = if self.stage == Stage::BestFirst { &stop.sequence[..] } else { stop.culprit.as_slice() };
        if stop.culprit.is_some() {
            court.ranking.learn(court.codebase, court.trace, target, known);
        }
        let killed = matches!(stop.cause, Cause::Failure | Cause::Crash);
        if court.settings.matrix && killed && stop.culprit.is_some() {
            let mut others = match self.route.reach {
                Reach::Direct => court.reaching(target),
                reach => court.wider(target, reach),
            };
            others.retain(|&test| court.reputation.runs_in_any_order(test) && Some(test) != stop.culprit);
            self.evidence.depends_on_everything = true;
            self.stage = Stage::Matrix(others);
        }
        self.verdict = Some(Verdict {
            status: if killed { Status::Killed } else { Status::Timeout },
            reason: Some(stop.reason),
            killers: stop.culprit.into_iter().collect(),
            wide: false,
        });
    }

    fn add_killers(&mut self, journal: &Journal, ending: &Ending) {
        let (Stage::Matrix(tests), Some(verdict)) = (&mut self.stage, &mut self.verdict) else { return };
        verdict.killers.extend(journal.turns.iter().filter(|turn| !turn.passed()).filter_map(|turn| turn.test));
        self.evidence.count_tests(journal);
        // After a crash the rest get another process.
        let died_in_a_test = Stop::of_process(journal, ending).is_some_and(|stop| stop.culprit.is_some());
        tests.drain(..if died_in_a_test { journal.turns.len().min(tests.len()) } else { tests.len() });
    }

    /// A failure that did not come back. A crash or a stall may have come from outside, so it says less of the test.
    fn distrust(&mut self, court: &mut Court, stop: &Stop) {
        let Some(test) = stop.culprit else { return };
        if stop.cause == Cause::Failure {
            court.reputation.doubt(test);
        }
        self.unproven.push(test);
        if self.unproven.iter().filter(|&&other| other == test).count() > 2 {
            self.roster.left_out.push(test);
        }
    }

    /// The tests fail here with no mutant, so come closer to a plain run, or do without the one that fails.
    fn avoid(&mut self, court: &mut Court, unmutated: Stop) {
        let can_go_colder = self.route.host != Host::Fresh;
        let cheap = court.trace.suite_seconds() < CHEAP_SUITE_SECONDS;
        match unmutated.culprit {
            Some(test) if !court.reputation.runs(test) => {}
            _ if self.route.host == Host::Primed => {
                court.reputation.priming_failed |= unmutated.cause != Cause::Failure;
                self.route.host = Host::Slot;
            }
            Some(test) if self.stage == Stage::BestFirst => {
                court.reputation.depends_on_order(test);
                // Where many tests do, finding each would take a run.
                if self.retrials > 0 {
                    self.stage = Stage::UsualOrder;
                }
            }
            Some(_) if cheap && !self.roster.widened && !court.faces_all_tests() => self.roster.widened = true,
            Some(_) if cheap && can_go_colder => {
                self.route.host = Host::Fresh;
            }
            Some(test) if unmutated.cause == Cause::Failure => {
                court.reputation.depends_on_order(test);
                self.roster.left_out.push(test);
            }
            None if can_go_colder => self.route.host = Host::Fresh,
            _ => self.fail(format!("its tests fail here without the mutant too: {}", unmutated.reason)),
        }
    }

    fn lose(&mut self, reason: &str) {
        self.losses += 1;
        if self.route.host == Host::Primed && self.verdict.is_none() {
            (self.route.host, self.accusation) = (Host::Slot, None);
        }
        if self.losses >= MOST_LOSSES {
            self.accusation = None;
            self.stage = Stage::UsualOrder;
            if self.verdict.is_none() {
                self.fail(format!("the worker failed: {reason}"));
            }
        }
    }

    fn fail(&mut self, reason: String) {
        let status = Status::RuntimeError;
        self.verdict = Some(Verdict { status, reason: Some(reason), killers: Vec::new(), wide: false });
    }
}
