//! A controller or a worker that does not keep to the protocol.

use super::project::{Project, calling};
use super::worker::Worker;
use crate::cache::verdicts::Found;
use crate::model::findings::{Findings, Judgement, Status, Timings};
use crate::protocol::command::{CannotJudge, Command, Next};
use crate::protocol::event::{Event, OutOfTurn};

/// Takes a run of one job to its end. `garble` may change each journal.
fn run_garbled(garble: impl Fn(&Command, &mut Vec<u8>)) -> (Next, Findings) {
    let project = Project::plain(1, [calling(&[0]).catching(0)]);
    let mut planner = project.open(Found::Nothing("no cache"));
    let mut worker = Worker::new(&project, &planner.run.codebase);
    loop {
        let command = match planner.next(0).unwrap() {
            Next::Command(command) => command,
            last => return (last, planner.run.findings(Timings::default())),
        };
        let (event, mut journal) = worker.obey(&command, &[]);
        garble(&command, &mut journal);
        planner.record(0, event, &journal).unwrap();
    }
}

fn only_judgement(findings: &Findings) -> &Judgement {
    findings.judgements.values().next().unwrap()
}

#[test]
fn a_call_out_of_turn_is_an_error_and_changes_nothing() {
    let project = Project::plain(1, [calling(&[0])]);
    let mut planner = project.open(Found::Nothing("no cache"));
    assert_eq!(planner.record(0, Event::Done, &[]), Err(OutOfTurn::NotAsked(0)));
    assert!(matches!(planner.next(0), Ok(Next::Command(Command::Boot { .. }))));
    assert_eq!(planner.next(0).unwrap_err(), OutOfTurn::StillBusy(0));
    assert_eq!(planner.record(0, Event::Primed { passed: true }, &[]), Err(OutOfTurn::WrongAnswer(0)));

    let (event, journal) =
        Worker::new(&project, &planner.run.codebase).obey(&Command::Boot { skipped_files: Vec::new() }, &[]);
    assert_eq!(planner.record(1, event.clone(), &journal), Err(OutOfTurn::NotAsked(1)));
    assert_eq!(planner.record(0, event, &journal), Ok(()));
    assert!(matches!(planner.next(0), Ok(Next::Command(Command::StartSlot))));
}

#[test]
fn a_cut_last_line_is_passed_over() {
    let (_, findings) = run_garbled(|_, journal| journal.extend(br#"{"finished":{"seco"#));
    assert_eq!(only_judgement(&findings).status, Status::Killed);
}

#[test]
fn a_bad_line_in_a_mutants_journal_is_an_error_and_no_verdict() {
    let (_, findings) = run_garbled(|command, journal| {
        if matches!(command, Command::Run { task } if task.is_mutated()) {
            journal.splice(..0, *b"{\"finishd\":{}}\n");
        }
    });
    let judgement = only_judgement(&findings);
    assert_eq!(judgement.status, Status::RuntimeError);
    assert!(judgement.reason.as_ref().unwrap().contains("line 1 of its journal cannot be read"));
}

#[test]
fn a_bad_line_in_the_boots_journal_stops_the_run() {
    let (last, _) = run_garbled(|_, journal| journal.extend(b"{\"setup\":\n"));
    assert!(matches!(last, Next::CannotJudge(CannotJudge::Breakdown(why)) if why.contains("line 3")));
}
