//! Adds what workers wrote in their journals to the trace.

use std::collections::HashSet;

use crate::digest::Digest;
use crate::model::codebase::{Codebase, Probe};
use crate::model::findings::Test;
use crate::model::footprint::{Footprint, may_be_kept};
use crate::model::test_map::symbol_hash;
use crate::model::trace::{ANY_INPUT, TestId, Trace, TracedTest};
use crate::plan::settings::RunSettings;
use crate::protocol::journal::{Hooks, Journal, ListedTest, TestRun};

pub fn untraced(listed: ListedTest, settings: &RunSettings, since: u32) -> TracedTest {
    let files: Vec<String> =
        listed.files.iter().map(|file| settings.relative(file).unwrap_or(file).to_owned()).collect();
    let file = files.first().cloned().unwrap_or_default();
    TracedTest {
        test: Test { id: Digest::of(&listed.key), name: listed.name, file, line: listed.line },
        key: listed.key,
        files,
        seconds: 0.0,
        slowest: 0.0,
        hook_seconds: 0.0,
        iterations: 0,
        footprint: Footprint::default(),
        stale: true,
        since,
    }
}

pub fn add_setup(trace: &mut Trace, journal: &Journal) {
    for setup in &journal.setups {
        trace.each(&setup.probes, |probe| probe.in_setup = true);
        trace.setup_iterations = trace.setup_iterations.max(setup.iterations);
        for path in &setup.loaded {
            let place = trace.setup_files.len();
            trace.setup_files.entry(path.clone()).or_insert(place);
        }
    }
    add_suite_wide(trace, journal);
    for name in journal.uses_outside_tests() {
        add_macro_use(trace, name, None);
        trace.setup_uses.insert(name.clone());
    }
    trace.each(&journal.elsewhere, |probe| (probe.in_setup, probe.in_spawned_setup) = (true, true));
}

pub fn add_priming(trace: &mut Trace, journal: &Journal) {
    trace.primed = true;
    trace.each(journal.setups.iter().flat_map(|setup| &setup.probes), |probe| probe.in_priming = true);
}

pub fn add_tests(trace: &mut Trace, codebase: &Codebase, journal: &Journal) {
    for run in journal.test_runs.iter().filter(|run| run.finished) {
        add_test_run(trace, codebase, run);
    }
    for hooks in &journal.hooks {
        add_hooks(trace, codebase, hooks);
    }
    add_suite_wide(trace, journal);
    let Some(done) = &journal.done else { return };
    trace.late_files.extend(done.loaded.iter().filter(|&path| trace.seen_late.insert(path.clone())).cloned());
    for (probe, left, right) in &done.operands {
        trace.each([probe], |probe| {
            probe.operands.push((left.clone(), right.clone()));
        });
    }
}

pub fn add_writes(trace: &mut Trace, journal: &Journal) {
    trace.written.extend(journal.all_uses().filter_map(|name| name.strip_prefix("wrote:")).map(str::to_owned));
}

fn add_test_run(trace: &mut Trace, codebase: &Codebase, run: &TestRun) {
    let Some(id) = run.test else { return };
    let seen = run.probes.iter().zip(run.inputs.iter().copied());
    for (probe, inputs) in seen.chain(run.elsewhere.iter().map(|probe| (probe, ANY_INPUT))) {
        trace.credit(*probe, id, inputs);
    }
    trace.saw_every_load &= run.elsewhere.is_empty();
    if let Some(repeat) = &run.repeat {
        trace.each(run.reached(), |probe| probe.repeated = true);
        trace.each(&repeat.changed, |probe| probe.varied = true);
        // In a plain run a later test may get there, thanks to this one.
        for &probe in repeat.changed.iter().filter(|probe| !run.reached().any(|first| first == *probe)) {
            trace.credit(probe, id, ANY_INPUT);
            trace.each([&probe], |probe| probe.hit_by_repeat = true);
        }
    }
    let again = run.repeat.as_ref().map(|repeat| &repeat.uses);
    let uses = run.uses.iter().chain(again.into_iter().flatten());
    for name in uses.clone() {
        add_macro_use(trace, name, Some(id));
        if may_be_kept(name) {
            let input = trace.input(name);
            input.repeated |= again.is_some();
            input.used_once |= again.is_some_and(|again| !again.contains(name));
        }
    }
    let test = &mut trace.tests[id as usize];
    if trace.traced.insert(id) {
        (test.footprint, test.slowest, test.iterations, test.stale) = (Footprint::default(), 0.0, 0, false);
    }
    test.seconds = run.repeat.as_ref().map_or(run.seconds, |repeat| repeat.seconds.min(run.seconds));
    test.slowest = test.slowest.max(run.seconds);
    test.iterations = test.iterations.max(run.iterations);
    let probes = run.reached().chain(run.repeat.iter().flat_map(|repeat| &repeat.changed));
    test.footprint.add(&Footprint::of(codebase.units_among(probes), uses));
}

fn add_hooks(trace: &mut Trace, codebase: &Codebase, hooks: &Hooks) {
    let probes: HashSet<&Probe> = hooks.probes.iter().collect();
    let footprint = Footprint::of(codebase.units_among(probes.iter().copied()), &hooks.uses);
    for name in hooks.uses.iter().filter(|name| may_be_kept(name)) {
        trace.input(name);
    }
    trace.each(probes.iter().copied(), |probe| probe.varied = true);
    for &id in &hooks.tests {
        for &&probe in &probes {
            trace.credit(probe, id, ANY_INPUT);
        }
        hooks.uses.iter().for_each(|name| add_macro_use(trace, name, Some(id)));
        let test = &mut trace.tests[id as usize];
        test.footprint.add(&footprint);
        test.hook_seconds = hooks.seconds;
        test.iterations = test.iterations.max(hooks.iterations);
    }
}

/// What matters whichever test or hook did it.
fn add_suite_wide(trace: &mut Trace, journal: &Journal) {
    add_writes(trace, journal);
    trace.symbols.extend(journal.symbols.iter().map(|name| symbol_hash(name)));
    for name in journal.all_uses() {
        match name.split_once(':') {
            Some(("reopened", class)) => _ = trace.reopened.insert(class.to_owned()),
            Some(("lasting", class)) => _ = trace.lasting_classes.insert(class.to_owned()),
            Some(("loaded", _)) => _ = trace.loaded_sources.insert(name.clone()),
            _ => {}
        }
    }
}

/// `test` is `None` for the setup. See `worker/rails/declarations.rb`.
fn add_macro_use(trace: &mut Trace, name: &str, test: Option<TestId>) {
    let Some((kind @ ("callback" | "validator" | "consulted" | "objected"), line)) = name.split_once(':') else {
        return;
    };
    let known = trace.macros.entry(line.to_owned()).or_default();
    match (kind, test) {
        ("callback", _) => known.adds_callbacks = true,
        ("validator", _) => known.only_validates = true,
        (_, None) => known.ran_in_setup = true,
        ("consulted", Some(test)) => _ = known.consulted_by.insert(test),
        (_, Some(test)) => _ = known.objected_in.insert(test),
    }
}
