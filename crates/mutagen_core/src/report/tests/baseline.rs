use super::*;
use crate::mutate::catalog::UnparsedFile;
use crate::mutate::operators::EDITION;
use Status::*;

fn baseline_of(statuses: &[Status]) -> Baseline {
    let mut baseline = Baseline::default();
    baseline.update(&Project::with(statuses).report());
    baseline
}

fn gated(statuses: &[Status], baseline: &Baseline) -> GateOutcome {
    let mut report = Project::with(statuses).report();
    report.accept(baseline);
    saved_and_loaded(&report).gate()
}

fn scoped(scope: Scope) -> RunInfo {
    RunInfo { scope, ..RunInfo::default() }
}

/// How many of two accepted survivors of `lib/a.rb` are left after an update from this report.
fn left_after(report: Report) -> usize {
    baseline_of(&[Killed, Survived, Survived]).update(&report).total
}

#[test]
fn the_file_has_a_version_and_one_sorted_line_for_each_survivor_or_uncovered_mutant() {
    let expected = r#"{
  "mutagen": { "formatVersion": 1 },
  "accepted": [
    {"file":"lib/a.rb","subject":"A#f","change":"replaced `f(0)` with `nil`","id":"m0"},
    {"file":"lib/a.rb","subject":"A#f","change":"replaced `f(3)` with `nil`","id":"m3"}
  ]
}
"#;
    let baseline = baseline_of(&[Survived, Killed, RuntimeError, NoCoverage]);
    assert_eq!(baseline.to_json(), expected);
    assert_eq!(
        Baseline::from_json("b", format!("\u{feff}{}", expected.replace('\n', "\r\n")).as_bytes()).unwrap(),
        baseline
    );
    assert_eq!(Baseline::from_json("b", Baseline::default().to_json().as_bytes()).unwrap(), Baseline::default());
}

#[test]
fn a_survivor_stays_accepted_with_its_note_when_its_message_is_reworded() {
    let report = |mutants: &[(&str, &str)]| {
        let mut project = Project::with(&[]);
        project.file("lib/b.rb", "f(0)");
        for (id, wordless_id) in mutants {
            project.edit(id, "B#f", "f(0)", "nil", Survived);
            project.latest_mutant().wordless_id = Some(wordless_id.to_string());
        }
        project.report()
    };
    let mut baseline = Baseline::default();
    baseline.update(&report(&[("old", "same")]));
    let noted = baseline.to_json().replace("\"same\"", "\"same\",\"note\":\"dull\"");
    let mut baseline = Baseline::from_json("b", noted.as_bytes()).unwrap();
    let passes = |mutants| {
        let mut report = report(mutants);
        report.accept(&baseline);
        report.gate().passed
    };
    assert!(passes(&[("new", "same")]));
    assert!(!passes(&[("new", "other")]));
    assert!(!passes(&[("new", "same"), ("old", "second")]));

    baseline.update(&report(&[("new", "same")]));
    assert_eq!(baseline.to_json(), noted.replace("old", "new"));
}

#[test]
fn another_version_or_a_merge_conflict_is_refused_by_name() {
    let error = |text: &str| Baseline::from_json("accepted.json", text.as_bytes()).unwrap_err().to_string();
    assert_has(&error(r#"{"mutagen": {"formatVersion": 2}}"#), "accepted.json is a baseline in format 2");
    assert_has(&error(&baseline_of(&[Survived]).to_json().replace("    {", "<<<<<<< HEAD\n{")), "at line 4");
}

#[test]
fn accepted_survivors_pass_whatever_the_score() {
    let outcome = gated(&[Survived, NoCoverage], &baseline_of(&[Survived, NoCoverage]));
    assert_eq!((outcome.passed, outcome.message.as_str()), (true, "Passed: no new survivors; the baseline accepts 2."));
}

#[test]
fn a_new_survivor_fails_whatever_the_score() {
    for status in [Survived, NoCoverage] {
        let outcome = gated(&[vec![Survived, status], vec![Killed; 98]].concat(), &baseline_of(&[Survived]));
        assert_eq!((outcome.passed, outcome.message.as_str()), (false, "Failed: 1 survivor is not in the baseline."));
    }
}

#[test]
fn a_baseline_does_not_hide_errors() {
    assert!(!gated(&[RuntimeError, Killed], &baseline_of(&[Survived])).passed);
}

#[test]
fn only_new_survivors_are_shown_as_work() {
    let mut report = Project::with(&[Survived, Survived]).report();
    report.accept(&baseline_of(&[Survived]));
    for format in [Format::Text, Format::Markdown, Format::Github, Format::Sarif] {
        let output = report.render(format, &PLAIN);
        assert!(output.contains("f(1)") && !output.contains("f(0)"), "{output}");
    }
}

#[test]
fn an_update_drops_what_died_adds_what_is_new_and_keeps_notes() {
    let noted = baseline_of(&[Survived, Survived]).to_json().replace(r#""m1""#, r#""m1","note":"equivalent""#);
    let mut baseline = Baseline::from_json("b", noted.as_bytes()).unwrap();
    let change = baseline.update(&Project::with(&[Killed, Survived, Survived]).report());
    assert_eq!(change.to_string(), "The baseline accepts 2 survivors: 1 added, 1 removed.");
    assert_has(&baseline.to_json(), r#""id":"m1","note":"equivalent""#);
}

#[test]
fn a_mutant_that_is_gone_is_dropped_by_a_run_that_would_have_had_it() {
    assert_eq!(left_after(Project::with(&[Killed]).run(scoped(Scope::Project), |_| true)), 0);
    assert_eq!(left_after(Project::with(&[]).run(scoped(Scope::Files), |_| true)), 0);
    assert_eq!(left_after(Project::default().run(scoped(Scope::Project), |_| true)), 0);
}

#[test]
fn entries_outside_a_runs_scope_are_kept() {
    let project = Project::with(&[Killed]);
    let whole = scoped(Scope::Project);
    let sample = Some(Sample { size: 1, population: 3, seed: 0 });
    assert_eq!(left_after(project.run(scoped(Scope::Mutants), |_| true)), 2);
    assert_eq!(left_after(project.run(RunInfo { sample, ..whole.clone() }, |_| true)), 2);
    assert_eq!(
        left_after(project.run(RunInfo { shard: Some(Shard { index: 1, total: 2 }), ..whole.clone() }, |_| true)),
        2
    );
    assert_eq!(left_after(Project::with(&[Pending]).run(whole.clone(), |_| true)), 2);
    assert_eq!(left_after(Project::with(&[Killed, RuntimeError, Ignored]).run(whole.clone(), |_| true)), 2);
    assert_eq!(left_after(Project::default().run(scoped(Scope::Files), |_| true)), 2);

    let mut broken = Project::default();
    broken.catalog.unparsed.push(UnparsedFile { path: "lib/a.rb".into(), reason: "syntax error".into() });
    assert_eq!(left_after(broken.run(whole, |_| true)), 2);
}

#[test]
fn a_baseline_gates_no_kind_of_mutant_that_is_newer_until_it_is_written_again() {
    let report = |statuses: &[Status]| {
        let mut report = Project::with(statuses).report();
        report.mutagen.run.settings.insert("edition".into(), EDITION.into());
        let later = report.files.values_mut().flat_map(|file| &mut file.mutants).skip(2);
        later.for_each(|mutant| mutant.operator = "scope".into());
        report
    };
    let gate = |statuses: &[Status], baseline: &Baseline| {
        let mut report = report(statuses);
        report.accept(&Baseline::from_json("b", baseline.to_json().as_bytes()).unwrap());
        saved_and_loaded(&report).gate()
    };
    let mut baseline = baseline_of(&[Survived, Killed]);
    let outcome = gate(&[Survived, Killed, Survived, RuntimeError], &baseline);
    assert_has(
        &outcome.message,
        "Passed: no new survivors; the baseline accepts 1. 2 missed mutants are of a newer kind",
    );
    assert!(!gate(&[Survived, Survived, Survived], &baseline).passed);

    baseline.update(&report(&[Survived, Killed, Survived, Killed]));
    assert_eq!(
        gate(&[Survived, Killed, Survived], &baseline).message,
        "Passed: no new survivors; the baseline accepts 2."
    );
    assert!(!gate(&[Survived, Killed, Survived, Survived], &baseline).passed);
}
