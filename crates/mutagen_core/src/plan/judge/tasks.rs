//! Makes the tasks that judge mutants, and cuts long lists of tests into pieces.

use std::collections::HashSet;

use crate::model::trace::{TestId, Trace};
use crate::plan::choose::context::{Context, Round};
use crate::plan::limits;
use crate::protocol::task::{Host, Isolation, Task};

const FORK_SECONDS: f64 = 0.008;
/// A piece is at least this long, and this many times as long as starting its process.
const SHORTEST_PIECE_SECONDS: f64 = 2.0;
const STARTS_PER_PIECE: f64 = 8.0;
/// Of what is left. Pieces shrink towards the end, so that the jobs finish together.
const PIECE_SHARE: f64 = 0.2;
/// Loading fewer test files than this takes no time worth saving.
const FEWEST_FILES_SKIPPED: usize = 20;

/// Tests to run.
pub struct Check {
    pub tests: Vec<TestId>,
    pub mutated: bool,
    pub host: Host,
    pub isolation: Isolation,
    pub delay: f64,
}

impl Check {
    pub fn with_mutant(context: &Context, host: Host, tests: Vec<TestId>) -> Self {
        Self { isolation: context.health.isolation_for(&tests), tests, mutated: true, host, delay: 0.0 }
    }

    /// It stops at the first failure. Of several mutants, the first is the one whose file loads first.
    pub fn task_for(self, context: &Context, mutants: &[usize]) -> Task {
        let Self { tests, mutated, host, isolation, delay } = self;
        let from_scratch = host == Host::Fresh && context.health.boots_from_scratch;
        let isolation = isolation.max(match () {
            () if from_scratch => Isolation::Alone,
            () if !host.is_booted() && context.health.shares_files(None) => Isolation::FromClashing,
            () => Isolation::None,
        });
        let first = &context.codebase.mutants[mutants[0]];
        let deadline = limits::deadline(context.settings, context.trace, host, &tests);
        let title = match mutants {
            _ if !mutated => "control",
            [_] => &first.id,
            _ => "pool",
        };
        let file = Some(context.settings.real_path(context.codebase.path_of(first)));
        let mut task = Task {
            fail_fast: true,
            file,
            isolation,
            from_scratch,
            delay,
            ..Task::unmutated(title, host, tests, deadline)
        };
        for &index in mutants.iter().filter(|_| mutated) {
            let mutant = &context.codebase.mutants[index];
            match mutant.placement.branch.filter(|_| host.is_booted()) {
                Some(branch) => task.switches.push((mutant.probe, branch)),
                None => task.splices.push(index),
            }
        }
        task
    }
}

pub fn start_seconds(trace: &Trace, host: Host) -> f64 {
    match host {
        Host::Primed | Host::Slot => FORK_SECONDS,
        Host::Loader => trace.boot_seconds / 2.0,
        Host::Fresh => trace.boot_seconds,
    }
}

/// The start of the list. `shortest` while the first tests are still likely to kill.
pub fn piece_of(context: &Context, host: Host, mut tests: Vec<TestId>, shortest: bool) -> Vec<TestId> {
    let all = context.trace.seconds_of(&tests);
    let least = SHORTEST_PIECE_SECONDS.max(STARTS_PER_PIECE * start_seconds(context.trace, host));
    let mut left = if shortest { least } else { least.max(all * PIECE_SHARE) };
    if all > left * 1.5 {
        // Pieces without such tests can run side by side.
        tests.sort_by_key(|&test| !shortest && context.health.shares_files(Some(test)));
        tests.retain(|&test| {
            let kept = left > 0.0;
            left -= context.trace.test(test).seconds;
            kept
        });
    }
    tests
}

/// The test files that a loader's child need not load in order to run these tests.
pub fn unneeded_files(context: &Context, tests: &[TestId]) -> Vec<String> {
    let suite = &context.settings.suite_files;
    if context.round != Round::Complete || suite.len() <= FEWEST_FILES_SKIPPED {
        return Vec::new();
    }
    let needed: HashSet<&String> = tests.iter().flat_map(|&test| &context.trace.test(test).files).collect();
    let files = context.codebase.test_files.unneeded(suite, |path| needed.iter().any(|file| *file == path));
    if files.len() < FEWEST_FILES_SKIPPED { Vec::new() } else { files }
}
