//! What the cache keeps when the project changes, and what it must not.

use std::collections::BTreeMap;

use serde_json::Value;

use super::project::{Kind, Project, Quirk, calling};
use crate::cache::snapshot::{Conditions, Snapshot};
use crate::cache::verdicts::Found;
use crate::model::findings::Status::{Killed, NoCoverage, Survived};
use crate::plan::settings::Purpose;
use crate::protocol::command::CannotJudge;

/// Its mutants are killed, survive, survive and are not reached.
fn shop() -> Project {
    Project::plain(4, [calling(&[0]).catching(0), calling(&[1]), calling(&[1, 2])])
}

#[test]
fn an_unchanged_project_boots_nothing() {
    let first = shop().run();
    let second = shop().run_after(&first);
    assert!(!second.booted);
    assert_eq!((second.findings.reused, second.judgements), (4, first.judgements));
    assert_eq!(second.findings.tests, first.findings.tests);
}

#[test]
fn the_log_has_every_verdict_of_a_run_that_was_killed() {
    let first = shop().run();
    let (document, log) = &first.unfinished_cache;
    assert!(!shop().run_with(document, log).unwrap().booted);

    let torn = shop().run_with(document, &log[..log.len() - 5]).unwrap();
    assert_eq!((torn.findings.reused, torn.statuses()), (3, first.statuses()));
}

#[test]
fn a_damaged_cache_is_ignored() {
    let first = shop().run();
    let second = shop().run_with(&first.cache[..first.cache.len() / 2], &[]).unwrap();
    assert_eq!((second.findings.reused, second.statuses()), (0, first.statuses()));
}

#[test]
fn a_survivor_faces_only_the_test_that_changed() {
    let mut project = shop();
    let first = project.run();
    project.tests[1].revision += 1;
    assert_eq!(project.run_after(&first).mutated_runs(), [[1]]);
}

#[test]
fn a_new_test_can_kill_survivors_and_unreached_mutants() {
    let mut project = shop();
    let first = project.run();
    project.tests.push(calling(&[2, 3]).catching(2).catching(3));
    assert_eq!(project.run_after(&first).statuses(), [Killed, Survived, Killed, Killed]);
}

#[test]
fn a_kill_goes_when_its_test_is_weakened_or_deleted() {
    let mut project = Project::plain(1, [calling(&[]), calling(&[0]).catching(0)]);
    let first = project.run();
    project.tests[1].effects.clear();
    project.tests[1].revision += 1;
    assert_eq!(project.run_after(&first).statuses(), [Survived]);
    project.tests.pop();
    assert_eq!(project.run_after(&first).statuses(), [NoCoverage]);
}

#[test]
fn a_change_to_a_method_that_only_the_mutant_calls_has_it_judged_again() {
    for (before, after) in [(Survived, Killed), (Killed, Survived)] {
        let test_for = |status| if status == Killed { calling(&[0]).catching(0) } else { calling(&[0]) };
        let mut project = Project::plain(2, [test_for(before)]);
        project.methods[0].detour = Some(1);
        let first = project.run();
        project.methods[1].revision += 1;
        project.tests[0] = test_for(after);
        assert_eq!([first.statuses()[0], project.run_after(&first).statuses()[0]], [before, after]);
    }
}

#[test]
fn a_change_that_any_test_may_see_drops_everything() {
    let tests = [calling(&[0]).catching(0), calling(&[1, 2, 3])];
    let project = Project::new(&[Kind::Plain, Kind::Plain, Kind::Memoized, Kind::LeaksState, Kind::AtLoad], tests);
    let first = project.run();
    let reused_after_editing = |method: usize| {
        let mut project = project.clone();
        project.methods[method].revision += 1;
        project.run_after(&first).findings.reused
    };
    assert_eq!([1, 2, 3, 4].map(reused_after_editing), [1, 0, 0, 0]);
    assert_eq!(Project { data_revision: 1, ..project }.run_after(&first).findings.reused, 0);
}

#[test]
fn a_suite_that_has_turned_red_is_noticed_though_every_verdict_stands() {
    let mut project = Project::plain(1, [calling(&[0]).catching(0)]);
    let first = project.run();
    project.tests.push(calling(&[]).with(Quirk::Broken));
    assert!(matches!(project.run_with(&first.cache, &[]), Err(CannotJudge::Failing(_))));
}

#[test]
fn a_cache_of_format_1_opens_whole() {
    let old: Value = serde_json::from_slice(include_bytes!("cache_v1.json")).unwrap();
    let Found::Old(found) = Found::read(include_bytes!("cache_v1.json"), &[]) else { panic!("it was not read") };
    let codebase = shop().open(Found::Nothing("no cache")).run.codebase;
    let today = Snapshot::of(&codebase, Conditions::default());
    let (stored, map, _) = found.migrate(&codebase, (&today, &BTreeMap::new()), BTreeMap::new());

    assert_eq!(stored.entries.len(), 4);
    for (key, entry) in &stored.entries {
        assert_eq!(serde_json::to_value(&entry.judgement).unwrap(), old["entries"][key.to_string()]["judgement"]);
    }
    let units: Vec<_> = map.tests.iter().map(|test| test.footprint.units.clone()).collect();
    assert_eq!(units, [vec![0], vec![1], vec![1, 2]]);
    assert_eq!(serde_json::to_value(&stored.killers).unwrap(), old["killers"]);
}

#[test]
fn a_cache_of_another_format_is_refused() {
    let mut document: Value = serde_json::from_slice(&shop().run().cache).unwrap();
    assert!(matches!(Found::read(document.to_string().as_bytes(), &[]), Found::Current(_)));
    document["mutagen_cache"] = 3.into();
    assert!(matches!(Found::read(document.to_string().as_bytes(), &[]), Found::Nothing(_)));
}

#[test]
fn a_changed_test_can_leave_state_that_an_unchanged_one_sees() {
    let mut project = Project::new(&[Kind::LeaksState], [calling(&[]), calling(&[]).catching(0), calling(&[0])]);
    let first = project.run();
    project.tests[0].calls.push(0);
    project.tests[0].revision += 1;
    assert_eq!([first.statuses(), project.run_after(&first).statuses()], [[Survived], [Killed]]);
}

#[test]
fn a_site_that_only_a_second_call_reaches_is_found_again_without_the_first_caller() {
    let tests = [calling(&[0, 1]), calling(&[0, 1]).catching(0)];
    let mut project = Project { test_seconds: 40.0, ..Project::new(&[Kind::CacheHit, Kind::Plain], tests) };
    project.settings.purpose = Purpose::Trace;
    let traced = project.run();
    project.settings.purpose = Purpose::Run;
    assert_eq!(Project { selected: 1, ..project }.run_after(&traced).statuses(), [Killed]);
}
