//! GitLab's Code Quality report: an issue for each finding.

use serde_json::{Value, json};

use super::methods::{self, Finding};
use super::view::View;
use super::{escape, short};
use crate::model::findings::Status;

pub fn render(view: &View) -> String {
    format!("{:#}\n", methods::ranked(view).iter().map(|finding| issue(view, finding)).collect::<Value>())
}

fn issue(view: &View, finding: &Finding) -> Value {
    let mutant = finding.lead.mutant;
    json!({
        "check_name": format!("mutagen/{}", mutant.operator),
        "description": escape::controls(&short::message(view, finding)),
        // GitLab compares these with the target branch's to find the new issues, and an id survives edits elsewhere.
        "fingerprint": mutant.id,
        "severity": if mutant.status == Status::Survived { "major" } else { "minor" },
        "location": { "path": view.repository_path(finding.lead.path), "lines": { "begin": mutant.location.start.line } },
    })
}
