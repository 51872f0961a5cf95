//! Named reasons to leave a mutant out. It stays in the catalog, with the reason.

mod abstract_method;
mod clamp;
mod crash;
mod deprecation;
pub(crate) mod directives;
mod duplicate;
mod filter;
mod freeze;
mod hook;
mod inspect;
mod logging;
mod markup;
mod memoization;
pub(crate) mod message;
mod needless_guard;
mod no_effect;
mod platform;
mod require;
mod shortcut;
pub(crate) mod skips;
mod sorbet;
mod version;

pub use filter::Filter;
pub(crate) use filter::{Around, Candidate};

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
        crash::FILTER,
        markup::FILTER,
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
