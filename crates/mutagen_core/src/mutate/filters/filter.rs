//! What each filter states about itself, and what it is asked about.

use lib_ruby_parser::Node;

use crate::mutate::operators::Operator;
use crate::mutate::walk::{Change, EditKind, Site};
use crate::syntax::nodes::{covers, range, statements};
use crate::syntax::views::{Call, Conditional};

pub struct Filter {
    pub name: &'static str,
    /// What it leaves out, in Markdown. It is also the reason that reports give.
    pub summary: &'static str,
    /// Code, and a mutant of it that the filter leaves out.
    pub examples: &'static [(&'static str, &'static str)],
    pub(crate) applies: fn(&Candidate) -> bool,
}

pub(crate) struct Candidate<'a> {
    pub site: Site<'a>,
    pub around: &'a Around<'a>,
    pub change: &'a Change,
    pub enabled_operators: &'a [&'static Operator],
}

/// What holds a site. Many filters ask, so it is gathered once.
#[derive(Default)]
pub(crate) struct Around<'a> {
    /// The site's own call, and those that have it in their arguments or block.
    calls: Vec<Call<'a>>,
    /// Those that have it in their condition.
    conditionals: Vec<Conditional<'a>>,
}

impl<'a> Around<'a> {
    pub fn of(site: Site<'a>) -> Self {
        let (own, mut around) = (site.range(), Self::default());
        let mut inner = site;
        for outer in site.outwards() {
            if let Some(call) = Call::through_block(outer.node) {
                if !call.receiver.is_some_and(|receiver| covers(&range(receiver), &own)) {
                    around.calls.push(call);
                }
            } else if let Some(conditional) = Conditional::of(outer.node).filter(|it| inner.is(it.condition)) {
                around.conditionals.push(conditional);
            }
            inner = outer;
        }
        around
    }
}

impl Candidate<'_> {
    pub fn is_in_condition(&self) -> bool {
        !self.around.conditionals.is_empty()
    }

    pub fn is(&self, kind: EditKind) -> bool {
        self.change.kind == kind
    }

    pub fn is_enabled(&self, operator: &Operator) -> bool {
        self.enabled_operators.iter().any(|enabled| enabled.name == operator.name)
    }

    /// Whether the change is to such a call, its arguments or its block. What gives the receiver is other code.
    pub fn is_in_call(&self, matches: impl Fn(&Call) -> bool) -> bool {
        self.around.calls.iter().any(matches)
    }

    /// As `is_in_call`, or the change removes nothing but such calls, or decides only whether they run.
    pub fn only_affects_calls(&self, matches: impl Fn(&Call) -> bool) -> bool {
        let is_match = |node: &Node| Call::through_block(node).is_some_and(|call| matches(&call));
        let only_calls =
            |node: &Node| statements(node).first().is_some_and(is_match) && statements(node).iter().all(is_match);
        let mut decided = self.around.conditionals.iter();
        self.is_in_call(&matches)
            || only_calls(self.site.node)
            || decided.any(|it| it.branches().next().is_some() && it.branches().all(only_calls) && it.only_asks())
    }
}
