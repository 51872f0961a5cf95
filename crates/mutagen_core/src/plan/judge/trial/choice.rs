//! Which tests a trial runs next, and whether it runs them alone or in a pool.

use super::{Choice, MutantTrial, Pass, Step};
use crate::model::trace::TestId;
use crate::plan::choose::context::{Context, Round};
use crate::plan::choose::route::Reach;
use crate::plan::judge::tasks::piece_of;
use crate::plan::judge::verdict::Verdict;
use crate::plan::settings::QUICK_SUITE_SECONDS;
use crate::protocol::task::Host;

impl MutantTrial {
    pub(super) fn choose_tests(&mut self, context: &mut Context, pass: Pass) -> Choice {
        self.recoveries = context.health.recoveries.len();
        // With only some of the tests, a failure through state cannot be checked in the order of a plain run.
        let needs_order = pass != Pass::BestFirst || (self.route.reach == Reach::LeaksState && !context.trace.shuffled);
        if needs_order && context.round == Round::KillFirst {
            return Choice::Stop(Step::Decided(Verdict::deferred()));
        }
        if self.route.host == Host::Loader && context.health.boots_from_scratch {
            self.route.host = Host::Fresh;
        }
        if pass != Pass::BestFirst || context.health.priming_failed {
            self.route.host = self.route.host.max(Host::Slot);
        }
        // A site that only a second call reaches needs the test that makes the first.
        let needs_others = self.retrials > 0 || context.trace.at(self.mutant(context)).hit_by_repeat;
        let may_skip = self.was_reached() && !needs_others && self.route.host != Host::Fresh;
        let tests = match pass {
            Pass::BestFirst => return self.choose_best_first(context),
            Pass::OwnFiles => self.plan.own_files(context, self.mutant(context), self.route),
            Pass::UsualOrder => self.plan.usual_order(context, self.mutant(context), self.route, may_skip),
        };
        if pass == Pass::UsualOrder
            && may_skip
            && self.route.reach != Reach::Direct
            && self.is_worth_pooling(context, &tests)
        {
            return Choice::Stop(Step::Pool(pass, tests));
        }
        self.run_if_any(tests)
    }

    pub(super) fn choose_best_first(&mut self, context: &mut Context) -> Choice {
        let mut tests = self.plan.best_first(context, self.mutant(context), self.route);
        if !self.plan.in_pieces || tests.is_empty() {
            return self.run_if_any(tests);
        }
        tests.retain(|test| !self.plan.running.contains(test));
        if self.route.reach == Reach::AtLoad && self.is_worth_pooling(context, &tests) {
            let near = context.near(self.mutant(context), self.route);
            let is_near = |test: &TestId| near.contains(test) || self.plan.first == Some(*test);
            let (near, far): (Vec<_>, Vec<_>) = tests.iter().partition(|test| is_near(test));
            match () {
                () if !self.is_worth_pooling(context, &far) => {}
                () if !self.evidence.passed_a_task && near.is_empty() => return Choice::Run(near),
                () if near.is_empty() && self.plan.running.is_empty() => {
                    return Choice::Stop(Step::Pool(Pass::BestFirst, far));
                }
                () => tests = near,
            }
        }
        if tests.is_empty() {
            return Choice::Stop(Step::Wait);
        }
        let piece = piece_of(context, self.route.host, tests, !self.evidence.passed_a_task);
        self.plan.running.extend(&piece);
        Choice::Run(piece)
    }

    /// With no test to run, a load-time mutant can still break loading.
    fn run_if_any(&self, tests: Vec<TestId>) -> Choice {
        let has_loaded = self.evidence.passed_a_task || self.plan.cleared_in.is_some();
        let must_load = self.route.load_time && self.plan.complete && !has_loaded;
        if must_load || !tests.is_empty() { Choice::Run(tests) } else { Choice::NothingLeft }
    }

    fn is_worth_pooling(&self, context: &Context, tests: &[TestId]) -> bool {
        let is_switched = self.route.host == Host::Slot && self.mutant(context).placement.branch.is_some();
        self.largest_pool > 1
            && (is_switched || self.route.host == Host::Loader)
            && context.settings.coverage
            && context.trace.seconds_of(tests) >= QUICK_SUITE_SECONDS
    }
}
