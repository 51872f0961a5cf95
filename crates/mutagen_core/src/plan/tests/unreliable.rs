//! Tests and machines that fail for reasons of their own.

use super::project::{Effect, Kind, Project, Quirk, calling};
use crate::model::findings::Status::{Killed, RuntimeError, Survived};
use crate::protocol::command::CannotJudge;
use crate::protocol::task::Ending;

fn all(methods: usize) -> Vec<usize> {
    (0..methods).collect()
}

#[test]
fn a_flaky_test_kills_nothing() {
    for period in 3..8 {
        let tests = [calling(&all(10)).with(Quirk::FailsEvery(period)), calling(&all(10)).catching(9)];
        let run = Project::plain(10, tests).run();
        assert_eq!(run.statuses(), [&[Survived; 9][..], &[Killed]].concat(), "every {period}");
        assert!(run.warns_of(0, "flaky") || run.findings.set_aside.len() == 1, "every {period}");
    }
}

#[test]
fn a_flaky_test_that_has_real_kills_gets_no_others() {
    let test = (0..35).fold(calling(&all(60)), |test, method| test.catching(method));
    let run = Project::plain(60, [test.with(Quirk::FailsEvery(113)), calling(&all(60))]).run();
    assert_eq!(run.statuses()[35..], [Survived; 25]);
}

#[test]
fn a_test_that_breaks_in_mid_run_stops_it_or_is_set_aside() {
    for last in 2..12 {
        let tests = [calling(&all(8)).catching(0).with(Quirk::BreaksAfter(last)), calling(&all(8))];
        let mut project = Project::plain(8, tests);
        assert!(matches!(project.run_with(&[], &[]), Err(CannotJudge::Outage(..))), "after {last}");
        project.settings.ignore_failing = true;
        let run = project.run();
        assert_eq!(run.statuses()[1..], [Survived; 7], "after {last}");
        assert_eq!(run.findings.set_aside.len(), 1, "after {last}");
    }
}

#[test]
fn an_outage_that_ends_changes_no_verdict() {
    for (from, count, jobs) in (6..40).step_by(3).flat_map(|from| [(from, 2, 1), (from, 8, 1), (from, 8, 2)]) {
        let test = calling(&all(20)).catching(0).catching(19).with(Quirk::Down(from, count));
        let run = Project { jobs, ..Project::plain(20, [test]) }.run();
        let expected = [&[Killed][..], &[Survived; 18], &[Killed]].concat();
        assert_eq!(run.statuses(), expected, "from {from} for {count} on {jobs}");
    }
}

/// The suite is too slow to be run in a fresh process for a mutant's sake, and no two mutants share a test.
fn on_a_server(outage: (u32, f64), jobs: usize) -> Project {
    let tests =
        (0..12).map(|method| if method % 2 == 0 { calling(&[method]).catching(method) } else { calling(&[method]) });
    let mut project = Project { outage: Some(outage), jobs, test_seconds: 10.0, ..Project::plain(12, tests) };
    project.methods[8..].iter_mut().for_each(|method| method.kind = Kind::AtLoad);
    project
}

#[test]
fn a_server_that_restarts_changes_no_verdict() {
    for (at, seconds, jobs) in (1..24).flat_map(|at| [(at, 0.5, 1), (at, 0.5, 2), (at, 6.0, 2)]) {
        let run = on_a_server((at, seconds), jobs).run();
        assert_eq!(run.statuses(), [Killed, Survived].repeat(6), "at {at} for {seconds} on {jobs}");
        assert_eq!(run.findings.set_aside.len(), 0, "at {at} for {seconds} on {jobs}");
    }
}

#[test]
fn a_server_that_stays_down_stops_the_run() {
    for (at, jobs) in (1..16).flat_map(|at| [(at, 1), (at, 2)]) {
        let outcome = on_a_server((at, f64::INFINITY), jobs).run_with(&[], &[]);
        assert!(matches!(outcome, Err(CannotJudge::Outage(..))), "at {at} on {jobs}");
    }
}

#[test]
fn a_service_that_only_one_test_needs_saves_no_mutant_by_going_down() {
    let project = |quirk| {
        let tests = (0..8).map(|method| calling(&[method]).catching(method));
        let mut project = Project { test_seconds: 10.0, ..Project::plain(8, tests) };
        project.tests[6].quirk = Some(quirk);
        project
    };
    assert!(matches!(project(Quirk::BreaksAfter(2)).run_with(&[], &[]), Err(CannotJudge::Outage(..))));
    assert_eq!(project(Quirk::Down(3, 14)).run().statuses(), [Killed; 8]);
}

#[test]
fn a_test_that_needs_an_earlier_one_keeps_only_its_real_kills() {
    let run = Project::plain(2, [calling(&[]), calling(&[0, 1]).catching(1).with(Quirk::Needs(0))]).run();
    assert_eq!(run.statuses(), [Survived, Killed]);
    assert!(run.warns_of(1, "order"));
}

#[test]
fn a_test_that_a_later_one_spoils_keeps_only_its_real_kills() {
    // The first kill puts the spoiler ahead for the other mutants.
    let tests = [calling(&[1, 2]).catching(2).with(Quirk::SpoiltBy(1)), calling(&[0, 1, 2]).catching(0)];
    let run = Project::plain(3, tests).run();
    assert_eq!(run.statuses(), [Killed, Survived, Killed]);
    assert!(run.warns_of(0, "order"));
}

#[test]
fn a_failure_that_needs_an_unusual_order_is_no_kill() {
    let tests = [calling(&[1]).on(1, Effect::FailsAfter(1)), calling(&[0, 1]).catching(0)];
    let run = Project::plain(2, tests).run();
    assert!(run.mutated_runs().contains(&&[1, 0][..]));
    assert_eq!(run.statuses(), [Killed, Survived]);
}

#[test]
fn many_order_dependent_tests_do_not_exhaust_a_mutant() {
    let dependants = vec![calling(&[0]).with(Quirk::Needs(0)); 40];
    let tests = [vec![calling(&[])], dependants, vec![calling(&[]); 300]].concat();
    assert_eq!(Project::plain(1, tests).run().statuses(), [Survived]);
}

#[test]
fn in_a_large_suite_a_test_that_needs_one_of_another_file_still_kills() {
    let tests = [vec![calling(&[]), calling(&[0]).catching(0).with(Quirk::Needs(0))], vec![calling(&[]); 1000]];
    assert_eq!(Project::plain(1, tests.concat()).run().statuses(), [Killed]);
}

#[test]
fn jobs_that_clash_over_a_port_kill_nothing() {
    for seed in 0..20 {
        let project = Project::plain(8, [calling(&all(8)).catching(3).with(Quirk::HoldsAPort)]);
        let run = Project { jobs: 3, seed, ..project }.run();
        let killed: Vec<usize> = all(8).into_iter().filter(|&method| run.statuses()[method] != Survived).collect();
        assert_eq!(killed, [3], "seed {seed}");
        assert!(run.warns_of(0, "another job"), "seed {seed}");
    }
}

#[test]
fn a_clash_kills_nothing_after_the_test_has_earned_trust() {
    for seed in 0..20 {
        // The port's first kill comes while the other job is busy with other tests.
        let holder = calling(&[0, 6, 7, 8, 9]).catching(0).with(Quirk::HoldsAPort);
        let project = Project::plain(10, [holder, calling(&[1, 2, 3, 4, 5])]);
        let run = Project { jobs: 2, seed, ..project }.run();
        assert_eq!(run.statuses()[1..], [Survived; 9], "seed {seed}");
    }
}

#[test]
fn one_mishap_changes_no_verdict() {
    for mishap in [
        Ending::Lost("its process died".to_owned()),
        Ending::Signalled("KILL".to_owned()),
        Ending::Deadline { seconds: 5.0, computing: false },
    ] {
        let project = Project { mishaps: vec![mishap.clone()], ..Project::plain(1, [calling(&[0])]) };
        assert_eq!(project.run().statuses(), [Survived], "{mishap:?}");
    }
}

#[test]
fn a_worker_that_keeps_failing_gives_an_error_that_is_not_cached() {
    let project = Project::plain(1, [calling(&[0]).catching(0)]);
    let run = Project { mishaps: vec![Ending::Lost("its process died".to_owned()); 100], ..project.clone() }.run();
    assert_eq!(run.statuses(), [RuntimeError]);
    assert!(run.reason(0).contains("its process died"));
    assert_eq!(project.run_after(&run).statuses(), [Killed]);
}

#[test]
fn verdicts_reached_during_an_outage_are_not_cached() {
    let healthy = Project::plain(3, [calling(&all(3)).catching(0).catching(1).catching(2), calling(&[1])]);
    for last in 2..12 {
        let mut project = healthy.clone();
        (project.tests[0].quirk, project.settings.ignore_failing) = (Some(Quirk::BreaksAfter(last)), true);
        let run = project.run();
        assert_ne!(run.statuses(), [Killed; 3], "after {last}");
        assert_eq!(healthy.run_after(&run).statuses(), [Killed; 3], "after {last}");
    }
}

#[test]
fn a_file_that_another_job_wrote_saves_no_mutant() {
    for seed in 0..20 {
        let test = (0..7).fold(calling(&all(8)), |test, method| test.catching(method)).with(Quirk::WritesAFile);
        let run = Project { jobs: 3, seed, ..Project::plain(8, [test]) }.run();
        assert_eq!(run.statuses(), [&[Killed; 7][..], &[Survived]].concat(), "seed {seed}");
        assert_eq!(run.findings.notices, [""; 0], "seed {seed}");
    }
}
