//! The judging of one mutant, task by task.
//!
//! It first faces the tests that can see it, best first. If it survives those and could affect others, or a failure
//! depended on the order, it faces the wider set in the usual order, which is what the plain suite would do.
//!
//! Only `next` and `record` set the state. Each helper returns the state that follows.

mod choice;
mod trouble;

use super::confirmation::{Confirmation, ConfirmationResult, Substitute};
use super::evidence::Evidence;
use super::outage::OutageCheck;
use super::tasks::{Check, start_seconds, unneeded_files};
use super::verdict::Verdict;
use crate::model::codebase::PlannedMutant;
use crate::model::findings::Status;
use crate::model::trace::TestId;
use crate::plan::choose::context::Context;
use crate::plan::choose::route::{Reach, Route};
use crate::plan::choose::test_plan::TestPlan;
use crate::plan::outcome;
use crate::plan::outcome::{Cause, Lost, Stop};
use crate::plan::scheduler::TaskResult;
use crate::plan::settings::QUICK_SUITE_SECONDS;
use crate::protocol::journal::Journal;
use crate::protocol::task::{Host, Task};

/// Running such a test again costs less than a fork.
const CHEAP_TEST_SECONDS: f64 = 0.02;
/// Beyond this, finding out that the failing test kills by itself is quicker than a control of all that ran.
const LONG_CONTROL_SECONDS: f64 = 0.5;
const MOST_RETRIALS: u32 = 25;
pub const LARGEST_POOL: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    BestFirst,
    /// In a slow suite: the tests that best-first had to leave out, with their files.
    OwnFiles,
    UsualOrder,
}

enum State {
    Testing(Pass),
    /// A test failed in that pass.
    Confirming(Pass, Box<Confirmation>),
    /// Something failed that was not the mutant's doing. If the suite is sound, that trouble is this trial's own.
    CheckingSuite(Pass, OutageCheck, Option<Box<Trouble>>),
    /// It is killed. For `--matrix`, these tests have yet to say whether they catch it too.
    FindingKillers(Verdict, Vec<TestId>),
    Decided(Verdict),
}

enum Trouble {
    FailedControl(Stop),
    Losses(String),
}

pub enum Step {
    Run(Task),
    /// Other jobs have the rest of its tests.
    Wait,
    /// It has these tests left, which have little to do with it. It can face them together with other mutants.
    Pool(Pass, Vec<TestId>),
    Decided(Verdict),
}

enum Choice {
    Run(Vec<TestId>),
    Stop(Step),
    NothingLeft,
}

pub struct MutantTrial {
    /// Into `Codebase::mutants`.
    pub index: usize,
    pub route: Route,
    pub evidence: Evidence,
    pub plan: TestPlan,
    /// How many mutants a pool that it joins may have. Each pool that fails halves it.
    pub largest_pool: usize,
    state: State,
    /// Its loader's children may skip the test files that they do not need.
    skips_files: bool,
    takes_help: bool,
    /// It has asked for a boot that finds none of the first one's files.
    is_from_scratch: bool,
    /// Tests whose failure was not confirmed, once for each time.
    unconfirmed: Vec<TestId>,
    losses: u32,
    retrials: u32,
    /// How many outages had ended when it last chose tests.
    recoveries: usize,
}

impl MutantTrial {
    pub fn new(index: usize, route: Route, cleared_in: Option<u32>) -> Self {
        let whole_at_once = route.reach == Reach::LeaksState && (route.host == Host::Fresh || cleared_in.is_some());
        Self {
            index,
            route,
            evidence: Evidence::default(),
            plan: TestPlan { cleared_in, ..TestPlan::default() },
            state: State::Testing(if whole_at_once { Pass::UsualOrder } else { Pass::BestFirst }),
            largest_pool: LARGEST_POOL,
            skips_files: true,
            takes_help: true,
            is_from_scratch: false,
            unconfirmed: Vec::new(),
            losses: 0,
            retrials: 0,
            recoveries: 0,
        }
    }

    /// The transitions that need no task.
    pub fn next(&mut self, context: &mut Context) -> Step {
        loop {
            let (state, check) = match self.take_state() {
                State::Testing(pass) => match self.choose_tests(context, pass) {
                    Choice::Run(tests) => (State::Testing(pass), Some(self.with_mutant(context, tests))),
                    Choice::NothingLeft => (self.after_passing(context, pass), None),
                    Choice::Stop(step) => {
                        self.state = State::Testing(pass);
                        return step;
                    }
                },
                State::Confirming(pass, mut confirmation) => match confirmation.next(context.health) {
                    Ok(result) => (self.after_confirmation(context, pass, *confirmation, result), None),
                    Err(check) => (State::Confirming(pass, confirmation), Some(check)),
                },
                State::CheckingSuite(pass, outage, trouble) => {
                    let check = outage.next(context.health);
                    (State::CheckingSuite(pass, outage, trouble), Some(check))
                }
                State::FindingKillers(verdict, tests) if !tests.is_empty() => {
                    let check = self.with_mutant(context, tests.clone());
                    (State::FindingKillers(verdict, tests), Some(check))
                }
                State::FindingKillers(verdict, _) | State::Decided(verdict) => return Step::Decided(verdict),
            };
            self.state = state;
            if let Some(check) = check {
                return Step::Run(self.task(context, check));
            }
        }
    }

    /// The transitions that follow a task.
    pub fn record(&mut self, context: &mut Context, TaskResult { task, journal, ending, seconds, .. }: &TaskResult) {
        let outcome = outcome::of(task, journal, ending);
        self.add_run(task, *seconds);
        if task.host == Host::Loader && task.skipped_files.is_empty() && outcome.is_ok() {
            context
                .health
                .passed_in_loader(journal.test_runs.iter().filter(|run| run.passed()).filter_map(|run| run.test));
        }
        self.state = match (self.take_state(), outcome) {
            (State::CheckingSuite(pass, mut check, trouble), outcome) => match check.record(outcome, context.health) {
                Some(suite) => self.after_suite_check(context, pass, suite, trouble),
                None => State::CheckingSuite(pass, check, trouble),
            },
            (state, Err(Lost(reason))) => self.after_loss(context, state, reason),
            (State::Testing(pass), Ok(None)) => {
                self.evidence.add_pass(context, journal);
                self.after_piece(context, pass, &task.tests)
            }
            (State::Testing(pass), Ok(Some(stop))) => {
                self.evidence.add_kill(context, journal, pass == Pass::BestFirst);
                State::Confirming(pass, Box::new(self.confirmation_of(context, pass, stop, task, journal)))
            }
            (State::Confirming(pass, mut confirmation), Ok(stop)) => {
                if confirmation.record(stop, context.health) {
                    let by_itself = pass == Pass::BestFirst && self.route.reach != Reach::LeaksState;
                    self.evidence.add_kill(context, journal, by_itself);
                }
                State::Confirming(pass, confirmation)
            }
            (State::FindingKillers(mut verdict, mut tests), Ok(_)) => {
                let runs = &journal.test_runs;
                verdict.killers.extend(runs.iter().filter(|run| !run.passed()).filter_map(|run| run.test));
                self.evidence.count_tests(journal);
                // After a crash the rest get another process.
                let died_in_a_test = Stop::of_process(journal, ending).is_some_and(|stop| stop.failing_test.is_some());
                tests.drain(..if died_in_a_test { runs.len().min(tests.len()) } else { tests.len() });
                State::FindingKillers(verdict, tests)
            }
            (State::Decided(_), _) => unreachable!("a decided trial has no task"),
        };
    }

    /// It has passed its likeliest tests, and no job is running any of the many that are left.
    pub fn is_long(&self, context: &mut Context) -> bool {
        let is_between_tasks = matches!(self.state, State::Testing(_)) && self.plan.running.is_empty();
        is_between_tasks && self.evidence.passed_a_task && {
            let mut left = context.can_see(self.mutant(context), self.route.reach);
            left.retain(|test| !self.plan.passed.contains(test));
            context.trace.seconds_of(&left) >= QUICK_SUITE_SECONDS
        }
    }

    /// A piece of its tests for a job that has nothing else to do. `record_piece` takes the result.
    pub fn spare_piece(&mut self, context: &mut Context) -> Option<Task> {
        let is_long =
            self.takes_help && self.plan.in_pieces && self.evidence.passed_a_task && self.plan.first.is_none();
        if !is_long || !matches!(self.state, State::Testing(Pass::BestFirst)) {
            return None;
        }
        let Choice::Run(tests) = self.choose_best_first(context) else { return None };
        (!tests.is_empty()).then(|| self.task(context, self.with_mutant(context, tests)))
    }

    /// For a spare piece, or a pool's. A test that fails there is only the next that the trial itself runs.
    pub fn record_piece(&mut self, context: &mut Context, result: &TaskResult, seconds: f64) {
        let TaskResult { task, journal, ending, .. } = result;
        self.add_run(task, seconds);
        let State::Testing(pass) = self.state else { return };
        match outcome::of(task, journal, ending) {
            // A spare piece that ends after the trial has moved on.
            Ok(None) if pass != Pass::BestFirst && task.switches.len() + task.splices.len() == 1 => {}
            Ok(None) => {
                self.evidence.add_pass(context, journal);
                self.state = self.after_piece(context, pass, &task.tests);
            }
            Ok(Some(Stop { failing_test: Some(test), sequence, .. })) if pass == Pass::BestFirst => {
                self.evidence.add_pass(context, journal);
                self.plan.passed.extend(sequence.into_iter().filter(|&passed| passed != test));
                self.plan.first = Some(test);
            }
            _ => self.takes_help = false,
        }
    }

    fn add_run(&mut self, task: &Task, seconds: f64) {
        self.evidence.seconds += if task.is_mutated() { seconds } else { 0.0 };
        task.tests.iter().for_each(|test| _ = self.plan.running.remove(test));
    }

    fn take_state(&mut self) -> State {
        std::mem::replace(&mut self.state, State::Testing(Pass::UsualOrder))
    }

    fn mutant<'run>(&self, context: &Context<'run>) -> &'run PlannedMutant {
        &context.codebase.mutants[self.index]
    }

    fn was_reached(&self) -> bool {
        self.evidence.in_effect || self.plan.cleared_in.is_some()
    }

    fn with_mutant(&self, context: &Context, tests: Vec<TestId>) -> Check {
        Check::with_mutant(context, self.route.host, tests)
    }

    fn task(&self, context: &Context, check: Check) -> Task {
        let is_best_first =
            matches!(self.state, State::Testing(Pass::BestFirst) | State::Confirming(Pass::BestFirst, _));
        let skips_files = self.skips_files && is_best_first && check.host == Host::Loader;
        Task {
            fail_fast: !matches!(self.state, State::FindingKillers(..)),
            retry_within: match (&self.state, check.host) {
                (State::Testing(_), Host::Primed | Host::Slot) => CHEAP_TEST_SECONDS,
                (State::Testing(_), Host::Loader | Host::Fresh) => context.trace.boot_seconds,
                _ => 0.0,
            },
            skipped_files: if skips_files { unneeded_files(context, &check.tests) } else { Vec::new() },
            ..check.task_for(context, &[self.index])
        }
    }

    fn confirmation_of(
        &self,
        context: &mut Context,
        pass: Pass,
        stop: Stop,
        task: &Task,
        journal: &Journal,
    ) -> Confirmation {
        let failing_test = stop.failing_test.filter(|_| journal.in_effect && stop.cause != Cause::Runaway);
        let mut confirmation = Confirmation::new(stop, self.route.host, journal, context.health);
        if !task.skipped_files.is_empty() {
            confirmation.control_in_the_same_host();
        }
        let Some(test) = failing_test else { return confirmation };
        if context.health.is_early_and_new(&confirmation.stop) && context.is_quick_suite() {
            confirmation.repeat_alone();
        }
        let any_order_will_do = match self.route.reach {
            Reach::Direct => context.trace.shuffled,
            reach => reach == Reach::AtLoad,
        };
        let is_long = context.trace.seconds_of(&confirmation.sequence)
            > 2.0 * (context.trace.test(test).seconds + start_seconds(context.trace, self.route.host))
                + LONG_CONTROL_SECONDS;
        let why = match pass {
            // The tests before it may have set it up to fail as they would not in a plain run.
            Pass::BestFirst if !any_order_will_do => Substitute::UsualOrder,
            Pass::BestFirst if is_long && !confirmation.is_repeating() => Substitute::Shorter,
            // A kill by fewer tests also outlasts more changes in the cache.
            Pass::UsualOrder if self.route.host != Host::Fresh && !confirmation.is_repeating() => Substitute::Shorter,
            _ => return confirmation,
        };
        confirmation.substitute(context.setters_before(self.mutant(context), self.route.reach, test), why);
        confirmation
    }

    fn after_piece(&mut self, context: &mut Context, pass: Pass, tests: &[TestId]) -> State {
        self.plan.passed.extend(tests);
        self.plan.first.take_if(|test| tests.contains(test));
        if pass == Pass::BestFirst && self.plan.in_pieces {
            State::Testing(pass)
        } else {
            self.after_passing(context, pass)
        }
    }

    fn after_passing(&self, context: &mut Context, pass: Pass) -> State {
        let mutant = self.mutant(context);
        let has_more = context.has_tests(mutant, self.route) || !context.settings.coverage;
        match pass {
            Pass::BestFirst if self.plan.in_pieces && !self.plan.complete => State::Testing(Pass::OwnFiles),
            Pass::BestFirst | Pass::OwnFiles if has_more && !(self.plan.complete && self.was_reached()) => {
                State::Testing(Pass::UsualOrder)
            }
            _ => {
                let wide = pass == Pass::UsualOrder || self.route.reach != Reach::Direct;
                State::Decided(Verdict::undetected(context, mutant, self.route, &self.plan, self.was_reached(), wide))
            }
        }
    }

    fn after_confirmation(
        &mut self,
        context: &mut Context,
        pass: Pass,
        confirmation: Confirmation,
        result: ConfirmationResult,
    ) -> State {
        let stop = &confirmation.stop;
        self.retrials += u32::from(!matches!(result, ConfirmationResult::Confirmed));
        let state = match result {
            ConfirmationResult::Confirmed => return self.confirm_kill(context, pass, confirmation),
            ConfirmationResult::NeedsUsualOrder => State::Testing(Pass::UsualOrder),
            ConfirmationResult::Clash => State::Testing(pass),
            ConfirmationResult::StoppedPassing(known) => {
                State::CheckingSuite(pass, OutageCheck::after_failure(known, context.health), None)
            }
            ConfirmationResult::NotRepeated => {
                self.note_unconfirmed(context, stop);
                State::Testing(pass)
            }
            ConfirmationResult::FailsUnmutated(unmutated) => {
                self.check_suite(context, pass, Trouble::FailedControl(unmutated))
            }
        };
        if self.retrials <= MOST_RETRIALS {
            return state;
        }
        State::Decided(Verdict::error(format!("its tests keep failing for other reasons, last with: {}", stop.reason)))
    }

    fn confirm_kill(&mut self, context: &mut Context, pass: Pass, confirmation: Confirmation) -> State {
        let (mutant, stop) = (self.mutant(context), confirmation.stop);
        let took_them_all = confirmation.sequence.len() > 1 && confirmation.sequence == stop.sequence;
        self.evidence.depends_on_everything |= pass != Pass::BestFirst && took_them_all;
        let Some(killer) = stop.failing_test else { return State::Decided(Verdict::detected(stop)) };
        let known = if pass == Pass::BestFirst { &stop.sequence[..] } else { &[killer] };
        context.ranking.learn(context.codebase, context.trace, mutant, known);

        let verdict = Verdict::detected(stop);
        if !context.settings.matrix || verdict.status != Status::Killed {
            return State::Decided(verdict);
        }
        let mut others = context.can_see(mutant, self.route.reach);
        others.retain(|&test| context.health.runs_in_any_order(test) && test != killer);
        self.evidence.depends_on_everything = true;
        State::FindingKillers(verdict, others)
    }
}
