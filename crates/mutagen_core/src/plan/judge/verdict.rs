//! How a trial ends, and the reason that the report gives.

use crate::model::codebase::PlannedMutant;
use crate::model::findings::Status;
use crate::model::trace::TestId;
use crate::plan::choose::context::{Context, Round};
use crate::plan::choose::route::{Reach, Route};
use crate::plan::choose::test_plan::TestPlan;
use crate::plan::outcome::{Cause, Stop};
use crate::plan::settings::LoadTime;

pub struct Verdict {
    pub status: Status,
    pub reason: Option<String>,
    pub killers: Vec<TestId>,
    /// It faced tests beyond those that reach it.
    pub wide: bool,
}

impl Verdict {
    pub fn of(status: Status, reason: Option<String>) -> Self {
        Self { status, reason, killers: Vec::new(), wide: false }
    }

    /// For a mutant that the next round must judge.
    pub fn deferred() -> Self {
        Self::of(Status::Pending, None)
    }

    pub fn error(reason: String) -> Self {
        Self::of(Status::RuntimeError, Some(reason))
    }

    pub fn detected(stop: Stop) -> Self {
        let status = if matches!(stop.cause, Cause::Failure | Cause::Crash) { Status::Killed } else { Status::Timeout };
        Self { killers: stop.failing_test.into_iter().collect(), ..Self::of(status, Some(stop.reason)) }
    }

    /// The verdict of a mutant that needs no run.
    pub fn foregone(context: &Context, mutant: &PlannedMutant, route: Route) -> Option<Self> {
        let skips = context.settings.load_time == Some(LoadTime::Skip);
        let (status, reason) = match route.reach {
            Reach::Nowhere if context.round == Round::Quick => (Status::NoCoverage, Some("no likely test reaches it")),
            Reach::Nowhere if !context.is_loaded(mutant) => {
                (Status::NoCoverage, Some("no test was seen to `require` or `load` this file"))
            }
            Reach::Nowhere => (Status::NoCoverage, None),
            _ if route.load_time && skips => {
                (Status::Ignored, Some("it runs while the project loads, and `load_time` is `skip`"))
            }
            _ => return None,
        };
        Some(Self::of(status, reason.map(str::to_owned)))
    }

    /// For a mutant that has passed all the tests that it must face. `in_effect` if any of them reached it.
    pub fn undetected(
        context: &mut Context,
        mutant: &PlannedMutant,
        route: Route,
        plan: &TestPlan,
        in_effect: bool,
        wide: bool,
    ) -> Self {
        let has_tests = context.has_tests(mutant, route);
        let (status, reason) = match () {
            () if context.round == Round::Quick && has_tests && in_effect => {
                (Status::Survived, Some("faced only the likely tests".to_owned()))
            }
            () if !context.settings.coverage => (Status::Survived, None),
            () if !has_tests && context.trace.at(mutant).hit_by_test => {
                (Status::NoCoverage, Some("only tests that were set aside reach it".to_owned()))
            }
            () if !has_tests => (Status::NoCoverage, None),
            () if !in_effect => (Status::NoCoverage, Some("the tests that once reached it did not again".to_owned())),
            () if !plan.left_out.is_empty() => {
                let names: Vec<&str> = plan.left_out.iter().map(|&test| &*context.trace.test(test).test.name).collect();
                (
                    Status::Survived,
                    Some(format!("did not face tests that fail for other reasons: {}", names.join(", "))),
                )
            }
            () if wide && !plan.widened && !context.faces_all_tests(mutant) => {
                let (faced, all) = (context.wider(mutant, route.reach).len(), context.trace.tests.len());
                let which = match route.reach != Reach::Direct && context.related_to(mutant).exact {
                    true => format!("the {faced} related tests of {all}, as no other can see it"),
                    false => format!("the {faced} related tests of {all}"),
                };
                (Status::Survived, Some(format!("faced {which}; `--load-time all` runs all")))
            }
            () => (Status::Survived, None),
        };
        Self { wide, ..Self::of(status, reason) }
    }
}
