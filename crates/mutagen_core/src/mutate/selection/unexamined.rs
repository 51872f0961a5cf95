//! Says which parts of a change have no mutant, so that a pass is not taken to cover them.

use std::collections::HashSet;

use super::changed_lines::ChangedLines;
use crate::mutate::catalog::Catalog;

const NAMED: usize = 10;
const CODE_LENGTH: usize = 60;

/// `mutated` are the files that have a mutant on a changed line.
pub fn sentences(changes: &ChangedLines, catalog: &Catalog, mutated: &HashSet<&str>) -> Vec<String> {
    let (tests, others): (Vec<_>, Vec<_>) = changes.others.iter().partition(|path| is_test(path));
    let changed = changes.paths();
    let is_bare = |path: &&String| changed.contains(path.as_str()) && !mutated.contains(path.as_str());
    let bare = catalog.files.iter().map(|file| &file.source.path).filter(is_bare);
    let deletion = |(place, code): &(String, String)| {
        format!("`{}` at `{place}`", code.chars().take(CODE_LENGTH).collect::<String>().replace('`', "'"))
    };
    let mut sentences = Vec::new();
    sentences.extend(list("Changed, but not among the sources to mutate", others.into_iter().map(quoted)));
    sentences.extend(list("Changed only where there is nothing to mutate", bare.map(quoted)));
    sentences.extend(list("Only deleted, so not examined", changes.deletions.iter().map(deletion)));
    if mutated.is_empty() {
        sentences.extend(list("Changed tests select no mutants", tests.into_iter().map(quoted)));
    }
    if mutated.is_empty() && sentences.is_empty() {
        sentences.push("The change adds or alters no line of the project's sources.".into());
    }
    sentences
}

/// A helper, a factory or a fixture is none: it selects nothing.
fn is_test(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.strip_suffix(".rb").is_some_and(|stem| {
        stem.ends_with("_spec") || stem.ends_with("_test") || (stem.starts_with("test_") && stem != "test_helper")
    })
}

fn quoted(path: &String) -> String {
    format!("`{path}`")
}

fn list(title: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.collect();
    let more = if items.len() > NAMED { format!(" and {} more", items.len() - NAMED) } else { String::new() };
    (!items.is_empty()).then(|| format!("{title}: {}{more}.", items[..items.len().min(NAMED)].join(", ")))
}
