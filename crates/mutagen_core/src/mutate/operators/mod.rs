//! The kinds of edit. An operator looks at one node and says what to change; shared code does the rest.

mod access;
mod arithmetic;
mod assignment;
mod bitwise;
pub(super) mod body;
mod boolean;
mod branch;
mod call;
mod collection;
mod comparison;
pub(super) mod conditional;
mod literal;
mod macros;
mod negation;
mod operand;
mod operator;
mod query;
pub(super) mod rails;
mod range;
mod regexp;
mod response;
mod safe_navigation;
mod scope;
mod sql;
mod statement;
mod time;
mod transaction;
mod view;

use crate::names::UnknownName;
use crate::syntax::template::Template;
pub use operator::{Availability, Operator};

/// Goes up with each release that adds operators or kinds of file, so that an older baseline can be told.
pub const EDITION: u32 = 2;

/// The edition that first made that operator's mutants of that file.
pub fn edition_of(operator: &str, path: &str) -> u32 {
    let mut added = all().iter().skip_while(|it| it.name != scope::OPERATOR.name);
    if added.any(|it| it.name == operator) || Template::is_at(path) { 2 } else { 1 }
}

/// Where two operators make the same program, the earlier one gets the mutant. So new ones go last.
pub fn all() -> &'static [Operator] {
    &[
        arithmetic::OPERATOR,
        comparison::OPERATOR,
        boolean::OPERATOR,
        conditional::OPERATOR,
        literal::OPERATOR,
        rails::OPERATOR,
        body::OPERATOR,
        statement::OPERATOR,
        negation::OPERATOR,
        assignment::OPERATOR,
        branch::OPERATOR,
        call::OPERATOR,
        bitwise::OPERATOR,
        range::OPERATOR,
        regexp::OPERATOR,
        safe_navigation::OPERATOR,
        collection::OPERATOR,
        scope::OPERATOR,
        access::OPERATOR,
        response::OPERATOR,
        query::OPERATOR,
        transaction::OPERATOR,
        time::OPERATOR,
        macros::OPERATOR,
        view::OPERATOR,
        operand::OPERATOR,
    ]
}

/// The operators with these names, in the order of `all`. The name `all` stands for every one, and `default` for
/// those that are on in any project.
pub fn named(names: &[impl AsRef<str>]) -> Result<Vec<&'static Operator>, UnknownName> {
    let known: Vec<&str> = all().iter().map(|operator| operator.name).chain(["all", "default"]).collect();
    for name in names {
        UnknownName::check("operator", name.as_ref(), &known)?;
    }
    let has = |wanted: &str| names.iter().any(|name| name.as_ref() == wanted);
    let is_default = |operator: &Operator| operator.availability == Availability::Default;
    Ok(all().iter().filter(|it| has("all") || has(it.name) || has("default") && is_default(it)).collect())
}
