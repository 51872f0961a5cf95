use super::filter::{Candidate, Filter};

pub const FILTER: Filter = Filter {
    name: "inspect",
    summary: "The debugging output of `inspect` and `pretty_print` methods",
    examples: &[("def inspect = \"#<Order>\"", "def inspect = \"\"")],
    applies,
};

fn applies(candidate: &Candidate) -> bool {
    let is_debugging = |name| matches!(name, "inspect" | "pretty_inspect" | "pretty_print" | "pretty_print_cycle");
    candidate.site.method().is_some_and(|method| is_debugging(method.name))
}
