//! What a trial does after a failure that was not its mutant's doing.

use super::{MutantTrial, Pass, State, Trouble};
use crate::plan::choose::context::Context;
use crate::plan::judge::outage::{OutageCheck, SuiteState};
use crate::plan::judge::verdict::Verdict;
use crate::plan::outcome::{Cause, Stop};
use crate::plan::trace::tracing::CHEAP_SUITE_SECONDS;
use crate::protocol::task::Host;

const MOST_LOSSES: u32 = 3;

impl MutantTrial {
    /// A crash or a stall may have come from outside, so it says less of the test than a failure does.
    pub(super) fn note_unconfirmed(&mut self, context: &mut Context, stop: &Stop) {
        let Some(test) = stop.failing_test else { return };
        if stop.cause == Cause::Failure {
            context.health.mark_unstable(test);
        }
        self.unconfirmed.push(test);
        if self.unconfirmed.iter().filter(|&&other| other == test).count() > 2 {
            self.plan.left_out.push(test);
        }
    }

    pub(super) fn check_suite(&mut self, context: &mut Context, pass: Pass, trouble: Trouble) -> State {
        // The last resort is to leave the test out, and only some tests may need the service that is down.
        let at_stake = match &trouble {
            Trouble::FailedControl(stop) if pass == Pass::UsualOrder => stop.failing_test,
            _ => None,
        };
        match context.health.known_good(at_stake.filter(|_| context.trace.suite_seconds() >= CHEAP_SUITE_SECONDS)) {
            Some(known) => State::CheckingSuite(pass, OutageCheck::new(known, context.health), Some(Box::new(trouble))),
            None => self.after_trouble(context, pass, trouble),
        }
    }

    pub(super) fn after_suite_check(
        &mut self,
        context: &mut Context,
        pass: Pass,
        suite: SuiteState,
        trouble: Option<Box<Trouble>>,
    ) -> State {
        match (suite, trouble) {
            (SuiteState::Sound, Some(trouble)) if self.recoveries == context.health.recoveries.len() => {
                return self.after_trouble(context, pass, *trouble);
            }
            (SuiteState::Down { test, is_its_own: true, .. }, _) if context.settings.ignore_failing => {
                context.health.put_aside_as_flaky(test)
            }
            (SuiteState::Down { test, reason, .. }, _) => context.health.outage = Some((test, reason)),
            _ => self.losses = 0,
        }
        State::Testing(pass)
    }

    fn after_trouble(&mut self, context: &mut Context, pass: Pass, trouble: Trouble) -> State {
        match trouble {
            Trouble::FailedControl(unmutated) => self.after_failed_control(context, pass, &unmutated),
            Trouble::Losses(reason) => State::Decided(Verdict::error(format!("the worker failed: {reason}"))),
        }
    }

    /// The tests fail here with no mutant, so come closer to a plain run, or do without the one that fails.
    fn after_failed_control(&mut self, context: &mut Context, pass: Pass, unmutated: &Stop) -> State {
        let can_go_colder = self.route.host != Host::Fresh;
        let cheap = context.trace.suite_seconds() < CHEAP_SUITE_SECONDS;
        match unmutated.failing_test {
            Some(test) if !context.health.runs(test) => {}
            _ if self.route.host == Host::Loader && std::mem::take(&mut self.skips_files) => {}
            _ if pass == Pass::OwnFiles => return State::Testing(Pass::UsualOrder),
            _ if self.route.host == Host::Primed => {
                context.health.priming_failed |= unmutated.cause != Cause::Failure;
                self.route.host = Host::Slot;
            }
            Some(test) if pass == Pass::BestFirst => {
                context.health.depends_on_order(test);
                // Where many tests do, finding each would take a run.
                if self.retrials > 1 {
                    return State::Testing(Pass::UsualOrder);
                }
            }
            Some(_) if cheap && !self.plan.widened && !context.faces_all_tests(self.mutant(context)) => {
                self.plan.widened = true
            }
            Some(_) if cheap && can_go_colder => self.route.host = Host::Fresh,
            Some(test) if unmutated.cause == Cause::Failure => {
                context.health.depends_on_order(test);
                self.plan.left_out.push(test);
            }
            None if can_go_colder => self.route.host = Host::Fresh,
            None if !std::mem::replace(&mut self.is_from_scratch, true) => context.health.boots_from_scratch = true,
            _ => {
                let reason = format!("its tests fail here without the mutant too: {}", unmutated.reason);
                return State::Decided(Verdict::error(reason));
            }
        }
        State::Testing(pass)
    }

    pub(super) fn after_loss(&mut self, context: &mut Context, state: State, reason: String) -> State {
        self.losses += 1;
        match state {
            State::FindingKillers(verdict, _) if self.losses >= MOST_LOSSES => State::Decided(verdict),
            State::Testing(pass) | State::Confirming(pass, _) if self.losses >= MOST_LOSSES => {
                self.check_suite(context, pass, Trouble::Losses(reason))
            }
            State::Testing(pass) | State::Confirming(pass, _) if self.route.host == Host::Primed => {
                self.route.host = Host::Slot;
                State::Testing(pass)
            }
            state => state,
        }
    }
}
