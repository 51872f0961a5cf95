//! How many tests a run needs, in a suite of 2,000 of which few have to do with the mutants.

use super::project::{Kind, Project, Quirk, Test, calling};
use crate::model::findings::Status::{Killed, Survived};
use crate::plan::settings::{LoadTime, Purpose};
use crate::protocol::command::CannotJudge;
use crate::protocol::task::Task;

const TESTS: usize = 2000;
const FAR: usize = 1500;

/// The tests of the first file name the class, and are these.
fn suite(kinds: &[Kind], near: &[Test]) -> Project {
    let mut tests = vec![calling(&[]); TESTS];
    for (number, test) in near.iter().enumerate() {
        tests[number] = Test { names_the_class: true, ..test.clone() };
    }
    Project { test_seconds: 0.04, tests_per_file: 20, jobs: 2, shuffled: true, ..Project::new(kinds, tests) }
}

fn traced(project: &Project) -> Vec<u8> {
    let mut project = project.clone();
    project.settings.purpose = Purpose::Trace;
    project.run().cache
}

#[test]
fn kills_by_the_likely_tests_need_no_other_file() {
    let run = suite(&[Kind::Plain; 2], &[calling(&[0, 1]).catching(0).catching(1)]).run();
    assert_eq!((run.statuses(), &run.skipped_files[..]), (vec![Killed; 2], &[99][..]));
    assert!(run.test_runs < 40, "{}", run.test_runs);
    assert_eq!(
        run.findings.notices,
        ["1980 tests in 99 of the suite's 100 files were not run, as no verdict needed them."]
    );
}

#[test]
fn survivors_of_the_likely_tests_share_one_pass_and_face_no_test_twice() {
    let mut project = suite(&[Kind::Plain; 3], &[calling(&[0, 1, 2])]);
    project.tests[FAR] = calling(&[0, 1]).catching(1);
    let run = project.run();
    assert_eq!((run.statuses(), &run.skipped_files[..]), (vec![Survived, Killed, Survived], &[99, 0][..]));
    assert!((TESTS..TESTS + 20).contains(&run.test_runs), "{}", run.test_runs);
    assert_eq!(run.mutated_runs().iter().filter(|tests| tests.contains(&0)).count(), 3);
}

#[test]
fn the_time_left_counts_the_whole_suite_once_a_mutant_has_outlived_the_likely_tests() {
    let project = Project { jobs: 1, ..suite(&[Kind::Plain; 2], &[calling(&[0, 1]).catching(1)]) };
    let run = project.run();
    let suite_seconds = TESTS as f64 * project.test_seconds;
    let at = |is_it: &dyn Fn(&Task) -> bool| &run.situations[run.tasks.iter().position(is_it).unwrap()];

    let first = at(&|task| task.is_mutated());
    assert!(first.may_go_on && first.seconds_left < 1.0, "{first:?}");
    let first_switch = run.tasks.iter().find_map(|task| task.switches.first());
    for later in [
        at(&|task| task.switches.first().is_some_and(|it| Some(it) != first_switch)),
        at(&|task| task.tests.len() > 100),
    ] {
        assert!(!later.may_go_on && (0.8..1.5).contains(&(later.seconds_left / suite_seconds)), "{later:?}");
    }
}

#[test]
fn slow_tests_that_run_again_are_shared_out() {
    let near: Vec<Test> = (0..4).map(|method| calling(&[method])).collect();
    let repeats = |test_seconds| {
        let run = Project { test_seconds, ..suite(&[Kind::Plain; 4], &near) }.run();
        run.tasks.iter().filter(|task| task.trace.as_ref().is_some_and(|it| it.repeat_seconds == f64::MAX)).count()
    };
    assert_eq!([repeats(0.04), repeats(2.0)], [1, 2]);
}

#[test]
fn a_likely_test_that_needs_other_files_kills_only_with_them() {
    let run = suite(&[Kind::Plain; 2], &[calling(&[0, 1]).catching(0).with(Quirk::NeedsAllFiles)]).run();
    assert_eq!(run.statuses(), [Killed, Survived]);
}

#[test]
fn a_broken_likely_test_is_noticed_though_others_kill_every_mutant() {
    let project = suite(&[Kind::Plain], &[calling(&[0]).catching(0), calling(&[]).with(Quirk::Broken)]);
    assert!(matches!(project.run_with(&[], &[]), Err(CannotJudge::Failing(_))));
}

#[test]
fn an_edited_test_that_fails_is_named_before_the_whole_suite_is_traced() {
    let mut project = suite(&[Kind::Plain; 2], &[calling(&[0]).catching(0), calling(&[])]);
    project.selected = 1;
    let earlier = project.run();
    project.selected = 2;
    project.settings.ignore_failing = true;
    project.tests[1] = Test { revision: 1, ..calling(&[1]).with(Quirk::Broken) };
    project.tests[2] = Test { revision: 1, ..calling(&[1]) };
    let run = project.run_after(&earlier);
    let first_mutated = run.tasks.iter().position(Task::is_mutated).unwrap();
    assert!(run.tasks[..first_mutated].iter().all(|task| task.tests.len() <= 20));
    assert_eq!(run.situations[first_mutated].failing.as_ref().unwrap().0, "t1");
}

#[test]
fn with_a_map_only_the_tests_that_a_change_bears_on_are_run() {
    let mut project = suite(&[Kind::Plain; 2], &[calling(&[0, 1])]);
    project.tests[FAR] = calling(&[1]);
    project.tests[FAR + 100].reads_the_rates = true;
    let map = traced(&project);
    project.methods[1].revision += 1;
    project.tests[FAR] = calling(&[1]).catching(1);
    let run = project.run_with(&map, &[]).unwrap();
    assert_eq!(run.statuses(), [Survived, Killed]);
    assert!(run.test_runs < 20, "{}", run.test_runs);
    assert_eq!(run.findings.notices, ["The test map let this run leave 1998 of the suite's 2000 tests unrun."]);

    project.rates_revision += 1;
    assert!(project.run_after(&run).tasks.iter().map(|task| &task.tests[..]).eq([[FAR as u32 + 100]; 2].iter()));
    project.data_revision += 1;
    let whole = project.run_after(&run);
    assert!(whole.test_runs >= TESTS && whole.findings.notices.is_empty(), "{:?}", whole.findings.notices);
}

#[test]
fn a_load_time_mutants_child_loads_only_the_files_of_its_tests() {
    let mut project = suite(&[Kind::AtLoad], &[calling(&[])]);
    project.tests[FAR] = Test { uses_the_class: true, ..calling(&[]).catching(0) };
    let run = project.run_with(&traced(&project), &[]).unwrap();
    assert_eq!(run.statuses(), [Killed]);
    let killing = run.tasks.iter().find(|task| task.is_mutated() && task.tests.contains(&(FAR as u32))).unwrap();
    assert!(killing.skipped_files.len() >= 98 && !killing.skipped_files.contains(&project.test_file(FAR)));
}

/// Each test has a method of its own, and only the first method's mutant is judged.
fn suite_of_unit_tests() -> Project {
    let mut project = Project { selected: 1, ..suite(&[Kind::Plain; TESTS], &[calling(&[0])]) };
    (1..TESTS).for_each(|number| project.tests[number] = calling(&[number]));
    project.tests[TESTS / 4] = Test { reads_the_rates: true, ..calling(&[]) };
    project
}

/// With an edit to a method, and with one to a data file.
fn edited(project: &Project) -> [Project; 2] {
    let mut method_edited = project.clone();
    method_edited.methods[TESTS / 3].revision += 1;
    [method_edited, Project { rates_revision: 1, ..project.clone() }]
}

#[test]
fn a_run_repeats_few_tests_for_the_sake_of_the_map() {
    let run = suite_of_unit_tests().run();
    assert_eq!(run.statuses(), [Survived]);
    assert!((TESTS + 200..TESTS + 400).contains(&run.test_runs), "{}", run.test_runs);
}

#[test]
fn an_edit_to_what_was_not_seen_twice_makes_every_test_stale() {
    let project = suite_of_unit_tests();
    let first = project.run();
    assert!(edited(&project).iter().all(|project| project.run_after(&first).test_runs >= TESTS));
}

#[test]
fn a_trace_repeats_the_tests_that_a_run_did_not() {
    let project = suite_of_unit_tests();
    let first = project.run();
    let mut tracing = project.clone();
    tracing.settings.purpose = Purpose::Trace;
    let traced = tracing.run_after(&first);
    assert!(!tracing.run_after(&traced).booted);
    assert!(edited(&project).iter().all(|project| project.run_after(&traced).test_runs < 10));
}

#[test]
fn a_second_trace_runs_only_the_stale_tests() {
    let mut project = suite(&[Kind::Plain], &[calling(&[0])]);
    project.settings.purpose = Purpose::Trace;
    let first = project.run();
    assert!(!project.run_after(&first).booted);
    project.tests[FAR].revision += 1;
    assert_eq!(project.run_after(&first).test_runs, 20);
}

#[test]
fn a_survivor_is_not_traced_again_for_a_new_assertion() {
    let mut project = suite(&[Kind::Plain; 2], &[calling(&[0, 1])]);
    project.tests[100..600].fill(calling(&[0, 1]));
    let first = project.run();
    project.tests[0].effects = calling(&[]).catching(0).effects;
    project.tests[0].revision += 1;
    let run = project.run_after(&first);
    assert_eq!((run.statuses(), run.judgements[1].reaching_tests), (vec![Killed, Survived], 501));
    assert!(run.test_runs < 30, "{}", run.test_runs);
}

#[test]
fn a_quick_run_says_what_it_left_out_and_its_survivors_are_not_cached() {
    let mut project = suite(&[Kind::Plain], &[calling(&[0])]);
    project.tests[FAR] = calling(&[0]).catching(0);
    let mut quick = project.clone();
    quick.settings.quick = true;
    let run = quick.run();
    assert_eq!((run.statuses(), run.reason(0)), (vec![Survived], "faced only the likely tests"));
    assert_eq!(project.run_after(&run).statuses(), [Killed]);
    assert_eq!(quick.run_with(&traced(&project), &[]).unwrap().statuses(), [Killed]);
}

#[test]
fn survivors_that_must_face_every_test_face_them_together() {
    for kind in [Kind::AtLoad, Kind::LeaksState] {
        let mut project = suite(&[kind; 6], &[0, 1, 2, 3, 4, 5].map(|method| calling(&[method])));
        project.settings.load_time = Some(LoadTime::All);
        let map = traced(&project);
        let run = project.run_with(&map, &[]).unwrap();
        assert_eq!(run.statuses(), [Survived; 6], "{kind:?}");
        assert!(run.test_runs < TESTS + 200, "{kind:?}: {}", run.test_runs);

        project.tests[FAR] = calling(&[]).catching(4);
        let statuses = project.run_with(&map, &[]).unwrap().statuses();
        assert_eq!(statuses, [Survived, Survived, Survived, Survived, Killed, Survived], "{kind:?}");
    }
}

#[test]
fn one_mutants_long_list_is_shared_among_the_jobs() {
    let mut project = Project { jobs: 4, ..suite(&[Kind::Plain], &[]) };
    project.tests.fill(calling(&[0]));
    let run = project.run();
    assert_eq!(run.statuses(), [Survived]);
    assert_eq!(run.mutated_runs().concat().len(), TESTS);
    assert_eq!(run.most_at_once, 4);
}

#[test]
fn under_a_time_limit_the_cheap_mutants_go_first() {
    let first_test_faced = |time_limit| {
        let mut project = Project { jobs: 1, ..suite(&[Kind::Plain; 2], &[]) };
        project.tests[..500].fill(calling(&[0]));
        project.tests[FAR] = calling(&[1]);
        project.settings.time_limit = time_limit;
        project.run().mutated_runs()[0][0] as usize
    };
    assert!(first_test_faced(None) < 500);
    assert_eq!(first_test_faced(Some(600.0)), FAR);
}
