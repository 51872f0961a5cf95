//! The totals of a run, and all that a reader must know to trust them.

use super::view::View;
use super::words::{count, percent};
use crate::report::model::Report;
use crate::report::score::Tally;

pub const COLUMNS: [&str; 7] = ["Score", "Covered", "Killed", "Timeout", "Survived", "Uncovered", "Errors"];

/// A row under `COLUMNS`.
pub fn cells(tally: &Tally) -> [String; 7] {
    let Tally { killed, timeout, survived, no_coverage, errors, .. } = *tally;
    let [killed, timeout, survived, uncovered, errors] =
        [killed, timeout, survived, no_coverage, errors].map(|number| number.to_string());
    [percent(tally.score()), percent(tally.covered_score()), killed, timeout, survived, uncovered, errors]
}

/// The files in which anything was judged.
pub fn files(report: &Report) -> Vec<(&str, Tally)> {
    let tallies = report.files.iter().map(|(path, file)| (path.as_str(), Tally::of(&file.mutants)));
    tallies.filter(|(_, tally)| tally.judged() > 0).collect()
}

/// "12 mutants: 9 killed, 3 survived; 2 more ignored"
pub fn counts(tally: &Tally) -> String {
    let parts = [
        (tally.killed, "killed"),
        (tally.timeout, "timed out"),
        (tally.survived, "survived"),
        (tally.no_coverage, "not covered"),
        (tally.errors, "in error"),
        (tally.pending, "not judged"),
    ];
    let parts: Vec<_> =
        parts.iter().filter(|part| part.0 > 0).map(|(number, what)| format!("{number} {what}")).collect();
    let mut text = count(tally.judged() + tally.pending, "mutant");
    if !parts.is_empty() {
        text += &format!(": {}", parts.join(", "));
    }
    if tally.ignored > 0 {
        text += &format!("; {} ignored", tally.ignored);
    }
    text
}

/// "95% interval: 70.2% to 88.0%", if the run judged a sample.
pub fn interval(report: &Report, tally: &Tally) -> Option<String> {
    // Those that were judged in time are no random draw.
    let sample = report.mutagen.run.sample.filter(|_| !report.mutagen.out_of_time)?;
    let (low, high) = tally.interval(sample.population)?;
    Some(format!("95% interval: {} to {}", percent(Some(low)), percent(Some(high))))
}

/// "75.0% (90.0% of covered code)"
pub fn score(report: &Report, tally: &Tally) -> Option<String> {
    tally.score()?;
    let covered = tally.covered_score().map(|score| format!("{} of covered code", percent(Some(score))));
    let asides: Vec<_> = interval(report, tally).into_iter().chain(covered).collect();
    let score = percent(tally.score());
    Some(if asides.is_empty() { score } else { format!("{score} ({})", asides.join("; ")) })
}

/// What narrowed the run, what it left out, and where its verdicts may differ from the plain suite's.
pub fn notes(view: &View) -> Vec<String> {
    let data = &view.report.mutagen;
    let mut notes = selection_notes(view.report);
    if data.out_of_time {
        notes.push(format!(
            "Time ran out with {} not judged. Survivors take longest, so the score may be too high.",
            count(view.report.tally().pending, "mutant")
        ));
    }
    notes.extend(data.notices.iter().cloned());
    notes.extend(data.set_aside.iter().map(|aside| match view.tests(&[aside.test]).next() {
        Some(test) => format!("Set aside `{}` ({}): {}", test.name, test.place(), aside.reason),
        None => format!("Set aside a test: {}", aside.reason),
    }));
    let accepted = view.report.entries().filter(|entry| entry.mutant.mutagen.accepted).count();
    if accepted > 0 {
        notes.push(format!(
            "The baseline accepts {}: in the score, but not listed as work.",
            count(accepted, "survivor")
        ));
    }
    if data.reused > 0 {
        notes.push(format!("Reused {} from the cache.", count(data.reused, "verdict")));
    }
    notes
}

/// The notes that hold before anything is judged.
pub fn selection_notes(report: &Report) -> Vec<String> {
    let run = &report.mutagen.run;
    let narrowed = run.narrowed.iter().map(|how| format!("The run was narrowed: {}.", how.trim_end_matches('.')));
    let sample =
        run.sample.map(|it| format!("A sample of {} of {} mutants, with seed {}.", it.size, it.population, it.seed));
    let shard = run.shard.map(|shard| format!("Shard {shard}. `mutagen merge` joins the shards into one result."));
    let unparsed =
        report.mutagen.unparsed.iter().map(|file| format!("Could not parse `{}`: {}", file.path, file.reason));
    let is_empty = report.files.is_empty() && !report.mutagen.sources.is_empty();
    let nothing = (is_empty && run.unexamined.is_empty() && run.shard.is_none()).then(|| {
        let files = count(report.mutagen.sources.len(), "file");
        match run.narrowed.is_empty() {
            true => format!("No code that the operators edit was selected in the {files} read."),
            false => format!("That leaves no mutant in the {files} read."),
        }
    });
    narrowed.chain(sample).chain(shard).chain(run.unexamined.iter().cloned()).chain(nothing).chain(unparsed).collect()
}
