use super::filter::{Candidate, Filter};
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "abstract_method",
    summary: "Emptying a method that only raises `NotImplementedError`",
    examples: &[("def area = raise(NotImplementedError)", "def area = nil")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let site = candidate.site;
    let Some(call) = Call::of(site.node).filter(|_| site.body_of().is_some()) else { return false };
    let error = call.arguments.first().map_or(&[][..], |error| site.text(error));
    matches!(call.name, "raise" | "fail")
        && error.strip_prefix(b"::").unwrap_or(error).starts_with(b"NotImplementedError")
}
