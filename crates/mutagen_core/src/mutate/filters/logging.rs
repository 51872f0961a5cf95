use lib_ruby_parser::Node;

use super::filter::{Candidate, Filter};
use crate::syntax::views::Call;

pub const FILTER: Filter = Filter {
    name: "logging",
    summary: "Logging, and conditions that only decide whether to log",
    examples: &[("logger.info(\"paid\")", "logger.info(\"\")")],
    applies,
};

const LOGGER_METHODS: &[&str] = &["debug", "info", "warn", "error", "fatal", "unknown", "trace", "add", "log"];

fn applies(candidate: &Candidate) -> bool {
    candidate.only_affects_calls(|call| LOGGER_METHODS.contains(&call.name) && is_logger(call))
}

fn is_logger(call: &Call) -> bool {
    let name = match call.receiver {
        Some(Node::Lvar(variable)) => &variable.name,
        Some(Node::Ivar(variable)) => &variable.name,
        Some(Node::Cvar(variable)) => &variable.name,
        Some(Node::Gvar(variable)) => &variable.name,
        Some(Node::Const(constant)) => &constant.name,
        other => other.and_then(Call::of).map_or("", |call| call.name),
    };
    let name = name.trim_start_matches(['@', '$']).to_ascii_lowercase();
    // A plain `log.add(entry)` is as likely to be the app's own record.
    name.ends_with("logger") || name == "log" && call.name != "add"
}
