use serde_json::json;

use super::*;
use crate::mutate::catalog::UnparsedFile;

fn load_error(bytes: &[u8]) -> String {
    Report::from_json("saved.json", bytes).unwrap_err().to_string()
}

#[test]
fn a_saved_report_knows_the_test_files_of_a_mutant_with_its_killer_first() {
    let mut project = Project::with(&[Status::Killed]);
    let [near, other, killer, _] = ["near", "other", "killer", "unrelated"].map(|name| project.test(name, 1));
    project.findings.tests[2].file = "spec/z_spec.rb".into();
    project.findings.tests[3].file = "spec/b_spec.rb".into();
    let judgement = project.findings.judgements.get_mut("m0").unwrap();
    (judgement.covered_by, judgement.killed_by) = (vec![near, other, killer], vec![killer]);

    let report = saved_and_loaded(&project.report());
    assert_eq!(report.test_files_of(report.find("m0").unwrap().mutant), ["spec/z_spec.rb", "spec/a_spec.rb"]);
}

#[test]
fn a_mutant_has_the_schemas_keys_and_columns_in_utf16_units() {
    let mut project = Project::default();
    project.file("lib/a.rb", "\u{feff}f(\"😀\", 1)\r\n");
    let test = project.test("adds", 7);
    let judgement = project.edit("m", "main", "1", "0", Status::Killed);
    (judgement.covered_by, judgement.killed_by, judgement.reason) = (vec![test], vec![test], Some("expected 1".into()));
    (judgement.tests_completed, judgement.duration_ms, judgement.load_time) = (1, 2.6, true);

    let json = parsed(&project.report(), Format::Json);
    assert_eq!((&json["schemaVersion"], &json["mutagen"]["formatVersion"]), (&json!("2"), &json!(1)));
    assert_eq!(
        json["files"]["lib/a.rb"],
        json!({ "language": "ruby", "source": "\u{feff}f(\"😀\", 1)\r\n", "mutants": [{
            "id": "m", "mutatorName": "statement", "description": "replaced `1` with `0`", "replacement": "0",
            "location": { "start": { "line": 1, "column": 10 }, "end": { "line": 1, "column": 11 } },
            "status": "Killed", "statusReason": "expected 1", "coveredBy": [test], "killedBy": [test],
            "testsCompleted": 1, "duration": 3, "static": true, "mutagen": { "subject": "main", "reachingTests": 1 },
        }] })
    );
    let location = json!({ "start": { "line": 7, "column": 1 } });
    assert_eq!(
        json["testFiles"]["spec/a_spec.rb"]["tests"],
        json!([{ "id": test, "name": "adds", "location": location }])
    );
}

#[test]
fn a_mutant_without_a_judgement_makes_the_report_partial() {
    let mut project = Project::with(&[Status::Killed, Status::Killed]);
    assert!(!project.report().mutagen.partial);
    project.findings.judgements.remove("m1");
    assert!(project.report().mutagen.partial);

    project.latest_mutant().ignored = Some("logging".into());
    let report = project.report();
    let ignored = report.find("m1").unwrap().mutant;
    assert_eq!((ignored.status, ignored.status_reason.as_deref()), (Status::Ignored, Some("logging")));
    assert!(!report.mutagen.partial);
}

#[test]
fn reaching_tests_are_cut_off_except_for_the_matrix() {
    let mut project = Project::with(&[Status::Survived]);
    project.findings.judgements.get_mut("m0").unwrap().covered_by = (0..300).map(Digest).collect();
    for (matrix, listed) in [(false, 20), (true, 300)] {
        let report = project.run(RunInfo { matrix, ..RunInfo::default() }, |_| true);
        let mutant = report.find("m0").unwrap().mutant;
        assert_eq!((mutant.covered_by.len(), mutant.mutagen.reaching_tests), (listed, 300));
    }
}

#[test]
fn a_saved_report_loads_as_it_was_even_behind_a_bom() {
    let mut project = Project::with(&[Status::Killed, Status::Survived]);
    project.catalog.unparsed.push(UnparsedFile { path: "lib/b.rb".into(), reason: "syntax error".into() });
    project.findings.set_aside = vec![(project.test("flaky", 3), "fails unmutated".into())];
    let report = project.report();
    assert_eq!(saved_and_loaded(&report), report);
    assert_eq!(Report::from_json("a", format!("\u{feff}{}", report.to_json()).as_bytes()).unwrap(), report);
}

#[test]
fn what_cannot_be_loaded_is_named() {
    let json = Project::with(&[Status::Killed]).report().to_json();
    assert_has(
        &load_error(&json.as_bytes()[..json.len() / 2]),
        "saved.json is not a Mutagen report, or is damaged: EOF",
    );
    assert_has(&load_error(br#"{"schemaVersion": "2", "files": {}}"#), "missing field `mutagen`");
    assert_has(&load_error(br#"{"mutagen": {"formatVersion": 9}}"#), "saved.json is a report in format 9");
    assert_has(&load_error("[".repeat(100_000).as_bytes()), "saved.json is not a Mutagen report");
    assert!(Report::check_size("big.json", 1 << 30).is_ok());
    assert_has(
        &Report::check_size("big.json", (1 << 30) + 1).unwrap_err().to_string(),
        "big.json is larger than 1024 MiB",
    );
}

#[test]
fn a_mutant_is_found_by_its_id_or_an_unambiguous_start() {
    let mut project = Project::with(&[Status::Killed; 12]);
    project.edit("abc", "A", "f", "g", Status::Killed);
    let report = project.report();
    let found = |id| report.find(id).map(|entry| entry.mutant.id.as_str());
    assert_eq!((found("m1"), found("ab")), (Ok("m1"), Ok("abc")));
    assert_eq!(found("m"), Err(LookupError::Ambiguous { prefix: "m".into(), count: 12 }));
    assert_eq!(found("x"), Err(LookupError::Unknown("x".into())));
}

#[test]
fn edited_and_deleted_sources_are_noticed() {
    let project = Project::with(&[Status::Killed]);
    let report = project.report();
    assert!(report.changed_sources(&project.catalog).is_empty());
    assert_eq!(report.changed_sources(&Project::with(&[Status::Killed; 2]).catalog), ["lib/a.rb"]);
    assert_eq!(report.changed_sources(&Catalog::default()), ["lib/a.rb"]);
}
