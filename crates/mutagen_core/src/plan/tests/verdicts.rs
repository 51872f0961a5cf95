//! Suites whose tests can be trusted.

use super::project::{Effect, Kind, Project, Quirk, calling};
use crate::model::findings::Status::{Ignored, Killed, NoCoverage, Survived, Timeout};
use crate::plan::settings::LoadTime;
use crate::protocol::command::CannotJudge;
use crate::protocol::task::Host;

#[test]
fn mutants_are_killed_survive_or_are_not_reached() {
    let run = Project::plain(3, [calling(&[0, 1]), calling(&[0]).catching(0)]).run();
    assert_eq!(run.statuses(), [Killed, Survived, NoCoverage]);
    assert_eq!(run.killers(0), ["t1"]);
    assert!(run.findings.notices.is_empty());
}

#[test]
fn a_mutant_faces_only_the_tests_that_reach_it() {
    let run = Project::plain(1, [calling(&[]), calling(&[0]), calling(&[])]).run();
    assert_eq!(run.mutated_runs(), [[1]]);
}

#[test]
fn without_coverage_an_unreached_mutant_faces_every_test() {
    let mut project = Project::plain(1, [calling(&[]), calling(&[])]);
    project.settings.coverage = false;
    let run = project.run();
    assert_eq!(run.statuses(), [Survived]);
    assert_eq!(run.mutated_runs(), [[0, 1]]);
}

#[test]
fn crashes_kill_and_runaways_time_out() {
    let test = calling(&[0, 1, 2]).on(0, Effect::Crashes).on(1, Effect::Loops).on(2, Effect::Hangs);
    let run = Project::plain(3, [test]).run();
    assert_eq!(run.statuses(), [Killed, Timeout, Timeout]);
    for (method, word) in ["SIGSEGV", "loop", "deadline"].into_iter().enumerate() {
        assert!(run.reason(method).contains(word), "{}", run.reason(method));
    }
}

#[test]
fn a_test_that_never_reaches_a_mutant_can_kill_it_through_state() {
    for kind in [Kind::Memoized, Kind::LeaksState] {
        let user = if kind == Kind::Memoized { calling(&[0]) } else { calling(&[]) };
        let run = Project::new(&[kind], [calling(&[0]), user.catching(0)]).run();
        assert_eq!((run.statuses(), run.killers(0)), (vec![Killed], vec!["t1"]), "{kind:?}");
    }
}

#[test]
fn a_site_that_only_a_second_call_reaches_is_judged() {
    let tests = [vec![calling(&[0, 1])], vec![calling(&[]); 60], vec![calling(&[0]).catching(0)]].concat();
    for jobs in [1, 2] {
        let project = Project { jobs, ..Project::new(&[Kind::CacheHit; 2], tests.clone()) };
        assert_eq!(project.run().statuses(), [Killed, NoCoverage], "{jobs} jobs");
    }
}

#[test]
fn the_suites_last_hook_can_kill() {
    let run = Project { last_hook: vec![0, 1], ..Project::plain(3, [calling(&[0, 2])]) }.run();
    assert_eq!(run.statuses(), [Killed, Killed, Survived]);
    assert!(run.reason(0).starts_with("after the last test"));
}

#[test]
fn a_primed_slot_serves_only_mutants_that_priming_did_not_reach() {
    let rest: Vec<usize> = (1..20).collect();
    let run = Project::plain(20, [calling(&[0]), calling(&rest)]).run();
    let hosts = run.tasks.iter().filter(|task| task.is_mutated()).map(|task| (task.host, task.tests[0]));
    assert_eq!(hosts.collect::<Vec<_>>(), [vec![(Host::Primed, 1); 19], vec![(Host::Slot, 0)]].concat());
}

#[test]
fn state_does_not_reach_back_to_an_earlier_test() {
    let run = Project::new(&[Kind::LeaksState], [calling(&[]).catching(0), calling(&[0])]).run();
    assert_eq!(run.statuses(), [Survived]);
}

#[test]
fn load_time_mutants_are_judged_from_before_their_file_loads() {
    let mut project = Project::new(&[Kind::AtLoad; 3], [calling(&[]), calling(&[]).catching(0)]);
    project.methods[1].mutant_breaks_loading = true;
    let run = project.run();
    assert_eq!(run.statuses(), [Killed, Killed, Survived]);
    assert!(run.reason(1).starts_with("while loading"));
    assert!(run.judgements.iter().all(|judgement| judgement.load_time));

    project.settings.load_time = Some(LoadTime::Skip);
    assert_eq!(project.run().statuses(), [Ignored; 3]);
}

#[test]
fn a_matrix_names_every_killer_even_past_a_crash() {
    let catcher = calling(&[0]).catching(0);
    let mut project =
        Project::plain(1, [catcher.clone(), calling(&[0]).on(0, Effect::Crashes), calling(&[0]), catcher]);
    project.settings.matrix = true;
    let run = project.run();
    let mut killers = run.killers(0);
    killers.sort_unstable();
    assert_eq!(killers, ["t0", "t1", "t3"]);
}

#[test]
fn a_suite_that_needs_a_boot_thread_is_judged_in_fresh_processes() {
    for origin in ["/shop/lib/shop.rb:3", "/gems/pool/lib/pool.rb:3"] {
        let mut project = Project::plain(2, [calling(&[0, 1]).catching(0).with(Quirk::NeedsTheBootThread)]);
        project.boot_threads = vec![origin.to_owned()];
        let run = project.run();
        assert_eq!(run.statuses(), [Killed, Survived], "{origin}");
        assert!(run.findings.notices.iter().any(|notice| notice.contains("fresh process")), "{origin}");
    }
}

#[test]
fn a_red_suite_stops_the_run_unless_its_failing_tests_are_set_aside() {
    let mut project = Project::plain(3, [calling(&[0, 1]).with(Quirk::Broken), calling(&[1, 2]).catching(2)]);
    let Err(CannotJudge::Failing(failing)) = project.run_with(&[], &[]) else { panic!("the run went on") };
    assert_eq!(failing.iter().map(|(name, ..)| name).collect::<Vec<_>>(), ["t0"]);

    project.settings.ignore_failing = true;
    let run = project.run();
    assert_eq!(run.statuses(), [NoCoverage, Survived, Killed]);
    assert_eq!(run.findings.set_aside.len(), 1);
}

#[test]
fn an_empty_suite_stops_the_run() {
    assert_eq!(Project::plain(1, []).run_with(&[], &[]).unwrap_err(), CannotJudge::NoTests);
}
