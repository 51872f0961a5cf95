use super::*;
use Status::*;

fn out_of_time(statuses: &[Status]) -> Report {
    let mut report = Project::with(statuses).report();
    report.mark_out_of_time();
    saved_and_loaded(&report)
}

#[test]
fn the_gate_applies_to_the_mutants_that_were_judged() {
    let outcome = out_of_time(&[Killed, Pending, Pending]).gate();
    assert!(outcome.passed);
    assert_eq!(
        outcome.message,
        "Passed: the score, 100.0%, meets the minimum of 80%. The time limit left 2 of 3 mutants not judged."
    );
    assert!(!out_of_time(&[Killed, Survived, Pending]).gate().passed);
}

#[test]
fn a_run_that_judged_nothing_fails_whatever_the_gate() {
    let mut report = out_of_time(&[Ignored, Pending]);
    report.set_gate(Gate { fail_under: 0.0, ..Gate::default() });
    report.accept(&Baseline::default());
    assert!(!report.gate().passed);
    assert_has(&report.gate().message, "before any verdict");
}

#[test]
fn a_limit_that_came_after_the_last_verdict_leaves_no_mark() {
    assert_eq!(out_of_time(&[Killed, Survived]), Project::with(&[Killed, Survived]).report());
}

#[test]
fn every_format_counts_the_mutants_that_were_not_judged() {
    let report = out_of_time(&[Killed, Pending, Pending]);
    for format in [Format::Text, Format::Markdown, Format::Github, Format::Sarif, Format::Html] {
        assert_has(&report.render(format, &PLAIN), "Time ran out with 2 mutants not judged");
    }
    assert_has(&report.annotations(), "2 of 3 mutants not judged");
    assert_eq!(parsed(&report, Format::Json)["mutagen"]["outOfTime"], true);
}

#[test]
fn a_sample_that_was_cut_short_has_no_interval() {
    let mut report = Project::with(&[Killed, Pending]).report();
    report.mutagen.run.sample = Some(Sample { size: 2, population: 10, seed: 0 });
    assert_has(&report.render(Format::Text, &PLAIN), "95% interval");
    report.mark_out_of_time();
    assert!(!report.render(Format::Text, &PLAIN).contains("95% interval"));
}

#[test]
fn shards_that_ran_out_of_time_merge_but_not_with_an_interrupted_one() {
    let project = Project::with(&[[Killed; 20], [Pending; 20]].concat());
    let mut shards = vec![project.shard(1, 2), project.shard(2, 2)];
    shards[1].1.mark_out_of_time();
    assert_has(&merge(shards.clone()).unwrap_err().to_string(), "shard-1.json (shard 1/2) is partial");

    shards[0] = Project::with(&[Killed; 40]).shard(1, 2);
    let left = shards[1].1.tally().pending;
    let outcome = merge(shards).unwrap().gate();
    assert!(outcome.passed);
    assert_has(&outcome.message, &format!("The time limit left {left} of 40 mutants not judged"));
}
