//! Suites with too many tests, or tests too slow, to run whole for each mutant.

use super::project::{Kind, Project, Quirk, Test, calling};
use crate::model::findings::Status::{Killed, Survived};
use crate::plan::settings::LoadTime;
use crate::protocol::command::CannotJudge;

/// These tests come first, and 1,100 that have nothing to do with the class follow.
fn large(kinds: &[Kind], tests: &[Test]) -> Project {
    let tests = [tests, &vec![calling(&[]); 1100]].concat();
    Project { test_seconds: 0.1, jobs: 2, ..Project::new(kinds, tests) }
}

fn slow(methods: usize, tests: &[Test]) -> Project {
    Project { test_seconds: 30.0, tests_per_file: 2, jobs: 2, ..Project::plain(methods, tests.to_vec()) }
}

#[test]
fn a_load_time_mutant_faces_the_tests_that_name_use_or_run_its_class() {
    let names = Test { names_the_class: true, ..calling(&[]).catching(0) };
    let uses = Test { uses_the_class: true, ..calling(&[]).catching(1) };
    let kinds = [Kind::AtLoad, Kind::AtLoad, Kind::AtLoad, Kind::Plain];
    let run = large(&kinds, &[names, uses, calling(&[3]).catching(2)]).run();
    assert_eq!(run.statuses(), [Killed, Killed, Killed, Survived]);
    assert!(run.mutated_runs().iter().all(|tests| tests.len() <= 3));
}

#[test]
fn a_survivor_of_the_related_tests_says_so_and_can_be_made_to_face_all() {
    let mut project =
        large(&[Kind::AtLoad], &[Test { names_the_class: true, ..calling(&[]) }, calling(&[]).catching(0)]);
    let run = project.run();
    assert_eq!(run.statuses(), [Survived]);
    assert!(run.reason(0).contains("the 1 related tests of 1102"), "{}", run.reason(0));

    project.settings.load_time = Some(LoadTime::All);
    assert_eq!(project.run().statuses(), [Killed]);
}

#[test]
fn a_small_suite_can_be_held_to_the_related_tests() {
    let mut project = Project::new(&[Kind::LeaksState], [calling(&[0]), calling(&[]).catching(0)]);
    assert_eq!(project.run().statuses(), [Killed]);
    project.settings.load_time = Some(LoadTime::Related);
    assert_eq!(project.run().statuses(), [Survived]);
}

#[test]
fn in_a_large_suite_a_test_that_needs_its_file_runs_with_its_file() {
    let tests = [calling(&[]), calling(&[0, 1]).catching(0).with(Quirk::Needs(0))];
    let run = Project { tests_per_file: 2, ..large(&[Kind::Plain; 2], &tests) }.run();
    assert_eq!(run.statuses(), [Killed, Survived]);
    assert!(run.warns_of(1, "order"));
    assert!(run.mutated_runs().iter().all(|tests| tests.len() <= 2));
}

#[test]
fn in_a_slow_suite_a_survivor_names_the_test_that_it_could_not_face() {
    let tests = [calling(&[]), calling(&[0]), calling(&[0]).catching(0).with(Quirk::Needs(0))];
    let run = large(&[Kind::Plain], &tests).run();
    assert_eq!(run.statuses(), [Survived]);
    assert!(run.reason(0).ends_with("fail for other reasons: t2"), "{}", run.reason(0));
}

#[test]
fn a_slow_suite_that_pieces_break_is_green_if_it_passes_whole() {
    let tests = [vec![calling(&[0]).catching(0)], vec![calling(&[]); 60], vec![calling(&[]).with(Quirk::Needs(0))]];
    let run = slow(1, &tests.concat()).run();
    assert_eq!(run.statuses(), [Killed]);
    assert!(run.warns_of(61, "failed once"));
}

#[test]
fn a_slow_suite_is_red_if_a_test_fails_whatever_comes_before_it() {
    let project = slow(1, &[calling(&[0]), calling(&[]), calling(&[]).with(Quirk::Broken)]);
    assert!(matches!(project.run_with(&[], &[]), Err(CannotJudge::Failing(tests)) if tests.len() == 1));
}

#[test]
fn a_slow_flaky_test_kills_nothing() {
    for period in 3..8 {
        let methods: Vec<usize> = (0..10).collect();
        let tests = [calling(&methods).with(Quirk::FailsEvery(period)), calling(&methods).catching(9)];
        assert_eq!(slow(10, &tests).run().statuses(), [&[Survived; 9][..], &[Killed]].concat(), "every {period}");
    }
}

#[test]
fn a_slow_suite_repeats_only_enough_tests_to_find_what_is_computed_once() {
    let tests = [vec![calling(&[]), calling(&[0, 1])], vec![calling(&[1]); 20], vec![calling(&[0]).catching(0)]];
    let run = Project { test_seconds: 30.0, ..Project::new(&[Kind::Memoized, Kind::Plain], tests.concat()) }.run();
    assert_eq!(run.statuses(), [Killed, Survived]);
    assert_eq!(run.tasks[1].tests, [1]);
}
