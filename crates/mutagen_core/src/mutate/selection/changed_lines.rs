//! The lines that a unified diff adds or changes in a project's files.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};
use diffy::{Line, Patch};
use serde::Deserialize;

use super::edits::{self, Edit, comparable};
use crate::syntax::Source;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum DiffError {
    #[error("it holds colour codes. Make it with `git diff --no-color`.")]
    Colored,
    #[error("it is not a whole unified diff ({0}). Make it with `git diff` or `diff -u`.")]
    Malformed(String),
}

/// What it takes to tie the names in a diff to the project's files.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DiffPaths {
    /// The files that may be selected, relative to the project.
    pub sources: HashSet<String>,
    /// The project's folder in its repository, with a closing slash, which git puts before those paths.
    pub prefix: String,
    /// The diff may have been made from any folder, or by another tool.
    pub foreign: bool,
    /// Files that are new as a whole.
    pub untracked: HashSet<String>,
    /// Files that changed, though the diff may leave them out.
    pub changed: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct ChangedLines {
    edited: BTreeMap<String, Vec<FileChange>>,
    untracked: BTreeSet<String>,
    /// Changed files that are not among the sources, or are gone.
    pub(super) others: BTreeSet<String>,
    /// Where lines of a source went with nothing in their place: `path:line`, and the first of them.
    pub(super) deletions: Vec<(String, String)>,
    /// By path: those of the sources, and of any file that is gone.
    pub edits: BTreeMap<String, Vec<Edit>>,
}

#[derive(Clone, Debug)]
struct FileChange {
    /// As the diff has it.
    name: String,
    lines: Vec<NewLine>,
    /// Only the end of its name is the file's, so it counts only if its text is the file's too.
    guessed: bool,
}

/// A line of the file as the diff leaves it.
#[derive(Clone, Debug)]
struct NewLine {
    number: usize,
    text: String,
    added: bool,
}

impl ChangedLines {
    /// An empty diff changes nothing. Any other text that is not a diff is an error, never an empty pass.
    pub fn parse(bytes: &[u8], paths: &DiffPaths) -> Result<Self, DiffError> {
        let text = encoding_rs::UTF_8.decode(bytes).0;
        // The extra lines stand for blank context that an editor or a shell has trimmed off the end.
        let text: String = text.lines().chain([""; 3]).flat_map(|line| [line.trim_end(), "\n"]).collect();
        Self::parse_trimmed(&text, paths)
            .map_err(|error| if text.contains("\u{1b}[") { DiffError::Colored } else { error })
    }

    fn parse_trimmed(text: &str, paths: &DiffPaths) -> Result<Self, DiffError> {
        let untracked = paths.untracked.intersection(&paths.sources).cloned().collect();
        let others = paths.changed.iter().filter(|path| !paths.sources.contains(*path)).cloned().collect();
        let mut changes = Self { untracked, others, ..Self::default() };
        if text.trim().is_empty() {
            return Ok(changes);
        }
        let from_git = text.lines().any(|line| line.starts_with("diff --git "));
        let options = if from_git { ParseOptions::gitdiff() } else { ParseOptions::unidiff() };
        let mut hunks = 0;
        for file in PatchSet::parse_bytes(text.as_bytes(), options) {
            let file = file.map_err(|error| DiffError::Malformed(error.to_string()))?;
            let Some(patch) = file.patch().as_text() else { continue };
            hunks += patch.hunks().len();
            if patch.hunks().iter().any(|hunk| hunk.lines().iter().all(|line| matches!(line, Line::Context(_)))) {
                return Err(DiffError::Malformed("a hunk changes no whole line, as with --word-diff".into()));
            }
            let lines = new_lines(patch);
            let name = String::from_utf8_lossy(name_of(file.operation()));
            let is_gone = matches!(file.operation(), FileOperation::Delete(_));
            let Some((path, guessed)) = paths.locate(&name).filter(|_| !is_gone) else {
                let path = paths.within_project(&name).next().map(String::from);
                changes.edits.extend(path.clone().filter(|_| is_gone).map(|path| (path, edits::of(patch))));
                changes.others.extend(path);
                continue;
            };
            let edits = edits::of(patch);
            let deletions = edits.iter().filter(|edit| edit.lines.is_none());
            changes
                .deletions
                .extend(deletions.map(|it| (format!("{path}:{}", it.after.max(1)), it.removed[0].clone())));
            changes.edits.entry(path.clone()).or_default().extend(edits);
            if lines.iter().any(|line| line.added) {
                changes.edited.entry(path).or_default().push(FileChange { name: name.into(), lines, guessed });
            }
        }
        // The parser passes over a hunk that it cannot tie to a file, as after one with a wrong line count.
        if text.lines().filter(|line| line.starts_with("@@")).count() != hunks || (hunks == 0 && !from_git) {
            return Err(DiffError::Malformed("a hunk is missing, damaged or from a merge".into()));
        }
        Ok(changes)
    }

    /// The files that may have a changed line. No other needs to be read.
    pub fn paths(&self) -> BTreeSet<&str> {
        self.edited.keys().chain(&self.untracked).map(String::as_str).collect()
    }

    /// `None` if every line is new.
    pub(super) fn lines_of(&self, source: &Source, warnings: &mut Vec<String>) -> Option<BTreeSet<usize>> {
        if self.untracked.contains(&source.path) {
            return None;
        }
        let text = String::from_utf8_lossy(&source.bytes);
        let actual: Vec<_> = text.lines().map(comparable).collect();
        let differs = |line: &&NewLine| actual.get(line.number.wrapping_sub(1)) != Some(&line.text.as_str());
        let mut changed = BTreeSet::new();
        for change in self.edited.get(&source.path).into_iter().flatten() {
            match change.lines.iter().find(differs) {
                Some(_) if change.guessed => {
                    warnings.push(format!("the diff's {} is not taken for {}, whose text differs.", change.name, source.path));
                    continue;
                }
                Some(line) => warnings.push(format!(
                    "the diff does not match {}:{}, so it may select the wrong lines. Make it from the files as they are.",
                    source.path, line.number
                )),
                None => {}
            }
            changed.extend(change.lines.iter().filter(|line| line.added).map(|line| line.number));
        }
        Some(changed)
    }
}

impl DiffPaths {
    /// The source that a diff's name stands for, and whether that is a guess.
    fn locate(&self, name: &str) -> Option<(String, bool)> {
        if let Some(path) = self.within_project(name).find(|path| self.sources.contains(*path)) {
            return Some((path.into(), false));
        }
        let mut endings = [name].into_iter().chain(name.match_indices('/').map(|(slash, _)| &name[slash + 1..]));
        endings.find(|path| self.foreign && self.sources.contains(*path)).map(|path| (path.into(), true))
    }

    /// The likelier first. Git's `b/` has other letters under diff.mnemonicPrefix, and is absent under diff.noprefix.
    fn within_project<'name>(&self, name: &'name str) -> impl Iterator<Item = &'name str> {
        let unlettered = name.split_once('/').filter(|(letter, _)| letter.len() == 1).map(|(_, rest)| rest);
        unlettered.into_iter().chain([name]).filter_map(|name| name.strip_prefix(&self.prefix))
    }
}

fn name_of<'a>(operation: &'a FileOperation<'_, [u8]>) -> &'a [u8] {
    match operation {
        FileOperation::Delete(name)
        | FileOperation::Create(name)
        | FileOperation::Modify { modified: name, .. }
        | FileOperation::Rename { to: name, .. }
        | FileOperation::Copy { to: name, .. } => name,
    }
}

fn new_lines(patch: &Patch<'_, [u8]>) -> Vec<NewLine> {
    let mut lines = Vec::new();
    for hunk in patch.hunks() {
        let kept = hunk.lines().iter().filter_map(|line| match line {
            Line::Context(text) => Some((text, false)),
            Line::Insert(text) => Some((text, true)),
            Line::Delete(_) => None,
        });
        lines.extend(kept.enumerate().map(|(index, (text, added))| NewLine {
            number: hunk.new_range().start() + index,
            text: comparable(&String::from_utf8_lossy(text)).into(),
            added,
        }));
    }
    lines
}
