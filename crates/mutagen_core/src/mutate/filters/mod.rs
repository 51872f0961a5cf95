//! Named reasons to leave a mutant out. It stays in the catalog, with the reason.

mod abstract_method;
mod clamp;
mod deprecation;
pub(crate) mod directives;
mod duplicate;
mod freeze;
mod hook;
mod inspect;
mod logging;
mod memoization;
mod message;
mod needless_guard;
mod no_effect;
mod platform;
mod require;
mod shortcut;
pub(crate) mod skips;
mod sorbet;
mod version;

use lib_ruby_parser::Node;

use crate::mutate::walk::syntax::{Call, covers, range, statements};
use crate::mutate::walk::{Change, Site};

pub struct Filter {
    pub name: &'static str,
    /// What it leaves out, in Markdown. It is also the reason that reports give.
    pub summary: &'static str,
    /// Code, and a mutant of it that the filter leaves out.
    pub examples: &'static [(&'static str, &'static str)],
    pub(crate) applies: fn(&Candidate) -> bool,
}

/// All are on by default. The first that applies gives the reason.
pub fn all() -> &'static [Filter] {
    &[
        deprecation::FILTER,
        logging::FILTER,
        require::FILTER,
        inspect::FILTER,
        sorbet::FILTER,
        abstract_method::FILTER,
        message::FILTER,
        version::FILTER,
        hook::FILTER,
        platform::FILTER,
        memoization::FILTER,
        freeze::FILTER,
        shortcut::FILTER,
        needless_guard::FILTER,
        clamp::FILTER,
        no_effect::FILTER,
        duplicate::FILTER,
    ]
}

pub(crate) struct Candidate<'a> {
    pub site: &'a Site<'a>,
    pub operator: &'static str,
    pub change: &'a Change,
    pub enabled_operators: &'a [&'static str],
}

impl Candidate<'_> {
    /// Whether the change is to such a call, its arguments or its block. What gives the receiver is other code.
    pub fn is_in_call(&self, matches: impl Fn(&Call) -> bool) -> bool {
        let own = self.site.range();
        self.site
            .outwards()
            .filter_map(|site| Call::through_block(site.node))
            .any(|call| matches(&call) && !call.receiver.is_some_and(|receiver| covers(&range(receiver), &own)))
    }

    /// As `is_in_call`, or the change removes nothing but such calls, or decides only whether they run.
    pub fn only_affects_calls(&self, matches: impl Fn(&Call) -> bool) -> bool {
        let is_match = |node: &Node| Call::through_block(node).is_some_and(|call| matches(&call));
        let only_calls =
            |node: &Node| statements(node).first().is_some_and(is_match) && statements(node).iter().all(is_match);
        let mut decided = self.site.outwards().filter_map(Site::condition_of);
        self.is_in_call(&matches)
            || only_calls(self.site.node)
            || decided.any(|it| it.branches().next().is_some() && it.branches().all(only_calls) && it.only_asks())
    }
}
