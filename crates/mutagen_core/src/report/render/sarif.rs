//! SARIF 2.1.0, as GitHub's code scanning reads it: a rule per operator, a result per mutant that went unnoticed.

use std::collections::BTreeSet;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::methods::Finding;
use super::view::View;
use super::{github, methods, overview};
use crate::model::findings::Status;
use crate::report::lookup::Entry;
use crate::report::model::Location;

/// GitHub keeps no more than this from one run.
const RESULTS: usize = 5_000;
const ENCODED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn render(view: &View) -> String {
    let report = view.report;
    let (leads, others): (Vec<_>, Vec<_>) = methods::ranked(view).into_iter().map(|it| (it.lead, it.others)).unzip();
    let mut entries = [leads, others.concat()].concat();
    let mut notes = overview::notes(view);
    if entries.len() > RESULTS {
        notes.push(format!("Only the first {RESULTS} of {} results are listed.", entries.len()));
        entries.truncate(RESULTS);
    }
    let operators: BTreeSet<_> = report.entries().map(|entry| entry.mutant.operator.as_str()).collect();
    let notification = |note: &String| json!({ "level": "note", "message": { "text": literal(note) } });
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": report.framework.name,
                "version": report.framework.version,
                "rules": operators.into_iter().map(rule).collect::<Value>(),
            } },
            "invocations": [{
                "executionSuccessful": !report.mutagen.partial || (report.mutagen.out_of_time && report.tally().judged() > 0),
                "toolExecutionNotifications": notes.iter().map(notification).collect::<Value>(),
            }],
            "columnKind": "utf16CodeUnits",
            "results": entries.into_iter().map(|entry| result(view, entry)).collect::<Value>(),
        }],
    });
    format!("{log:#}\n")
}

fn rule(operator: &str) -> Value {
    json!({
        "id": operator,
        "shortDescription": { "text": format!("No test notices this {operator} mutant") },
        "fullDescription": { "text": format!("The tests still pass after Mutagen's {operator} operator edits this code.") },
        "help": { "text": "Write a test that fails with the edit. `mutagen show ID` prints the edit and the tests that \
                           reach it, and `mutagen baseline` accepts it." },
    })
}

fn result(view: &View, entry: Entry) -> Value {
    let Location { start, end } = entry.mutant.location;
    let uri = utf8_percent_encode(&view.repository_path(entry.path), ENCODED_IN_PATHS).to_string();
    json!({
        "ruleId": entry.mutant.operator,
        "level": if entry.mutant.status == Status::Survived { "warning" } else { "note" },
        "message": { "text": literal(&github::message(view, &Finding { lead: entry, others: Vec::new() })) },
        "locations": [{ "physicalLocation": {
            "artifactLocation": { "uri": uri },
            "region": { "startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column },
        } }],
        // GitHub's upload action adds `primaryLocationLineHash`, and warns of any that it did not work out itself.
        "partialFingerprints": { "mutantId/v1": entry.mutant.id },
    })
}

/// Even in a plain message, `[text](target)` is a link and `{0}` a placeholder.
fn literal(message: &str) -> String {
    message.replace("](", "\\](").replace('{', "{{").replace('}', "}}")
}
