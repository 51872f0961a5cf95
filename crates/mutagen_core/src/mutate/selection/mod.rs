//! Which of a catalog's mutants a command is about.
//!
//! Lines, a diff, subjects and ids narrow the catalog. The sample is drawn from what is left, and the shard comes last.

mod changed_lines;
mod coverage;
mod draw;
mod edits;
#[cfg(test)]
pub(crate) mod tests;
mod unexamined;

use std::collections::{HashMap, HashSet};

use regex::Regex;
use serde::Deserialize;

use crate::digest::Digest;
use crate::mutate::catalog::{Catalog, MutatedFile};
use crate::mutate::mutant::Mutant;

pub use changed_lines::{ChangedLines, DiffError, DiffPaths};
pub use coverage::{Ages, CoverageError, LineCoverage, Uncovered};
pub use draw::{Amount, Sample, Shard};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selection {
    /// First and last lines by path. A file that is not listed is wanted whole.
    pub lines: HashMap<String, Vec<(usize, usize)>>,
    /// Lines that count as changed, since changed tests reach them.
    pub reached: HashMap<String, Vec<(usize, usize)>>,
    pub only: Vec<String>,
    pub skip: Vec<String>,
    pub ids: Option<HashSet<String>>,
    /// What earlier runs missed. Shards need not agree on it, as each has its own past.
    pub missed: Option<HashSet<String>>,
    pub sample: Option<Amount>,
    pub seed: u64,
    pub shard: Option<Shard>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Selected {
    /// Ignored mutants too, so that reports can say why they were left out.
    pub ids: HashSet<String>,
    /// `None` unless the sample left something out.
    pub sample: Option<Sample>,
    /// Of the ids before sharding: the shards of one run agree on it.
    pub digest: Digest,
    pub warnings: Vec<String>,
    /// Sentences about the parts of the change that have no mutant.
    pub unexamined: Vec<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{flag} takes a regular expression, in which ? + * [ and ( need a backslash to stand for themselves.\n{cause}")]
pub struct PatternError {
    flag: &'static str,
    cause: regex::Error,
}

impl Selection {
    pub fn apply(&self, catalog: &Catalog, changes: Option<&ChangedLines>) -> Result<Selected, PatternError> {
        let (only, skip) = (patterns("--only", &self.only)?, patterns("--skip", &self.skip)?);
        let mut warnings = Vec::new();
        let (mut mutants, mut mutated) = (Vec::new(), HashSet::new());
        for file in &catalog.files {
            let wanted = self.on_wanted_lines(file, changes, &mut warnings);
            mutated.extend(wanted.iter().any(|mutant| mutant.ignored.is_none()).then_some(file.source.path.as_str()));
            mutants.extend(wanted);
        }
        let unexamined = changes.map(|changes| unexamined::sentences(changes, catalog, &mutated)).unwrap_or_default();

        let subjects = || catalog.files.iter().flat_map(|file| &file.mutants).map(|mutant| &mutant.subject);
        let idle = only.iter().filter(|pattern| changes.is_none() && !subjects().any(|name| pattern.is_match(name)));
        warnings.extend(idle.map(|pattern| format!("--only {pattern} matches no subject. `mutagen list` shows them.")));
        mutants.retain(|mutant| {
            let named = |patterns: &[Regex]| patterns.iter().any(|pattern| pattern.is_match(&mutant.subject));
            (only.is_empty() || named(&only))
                && !named(&skip)
                && self.ids.as_ref().is_none_or(|ids| ids.contains(&mutant.id))
        });

        let digest_of = |mutants: &[&Mutant]| Digest::of_parts(mutants.iter().map(|mutant| &mutant.id));
        let of_all = self.missed.is_some().then(|| digest_of(&mutants));
        mutants.retain(|mutant| self.missed.as_ref().is_none_or(|missed| missed.contains(&mutant.id)));
        let sample = self.sample.and_then(|amount| draw::sample(&mut mutants, amount, self.seed));
        let digest = of_all.unwrap_or_else(|| digest_of(&mutants));
        mutants.retain(|mutant| self.shard.is_none_or(|shard| draw::belongs_to(shard, &mutant.id)));
        Ok(Selected {
            ids: mutants.iter().map(|mutant| mutant.id.clone()).collect(),
            sample,
            digest,
            warnings,
            unexamined,
        })
    }

    fn on_wanted_lines<'a>(
        &self,
        file: &'a MutatedFile,
        changes: Option<&ChangedLines>,
        warnings: &mut Vec<String>,
    ) -> Vec<&'a Mutant> {
        let targeted = self.lines.get(&file.source.path);
        let changed = changes.and_then(|changes| changes.lines_of(&file.source, warnings));
        let wanted = |mutant: &&Mutant| {
            let (first, last) = mutant.line_span(&file.source);
            let is_on = |ranges: &Vec<(usize, usize)>| ranges.iter().any(|&(from, to)| from <= last && first <= to);
            targeted.is_none_or(is_on)
                && (changed.as_ref().is_none_or(|lines| lines.range(first..=last).next().is_some())
                    || self.reached.get(&file.source.path).is_some_and(is_on))
        };
        file.mutants.iter().filter(wanted).collect()
    }
}

fn patterns(flag: &'static str, texts: &[String]) -> Result<Vec<Regex>, PatternError> {
    texts.iter().map(|text| Regex::new(text).map_err(|cause| PatternError { flag, cause })).collect()
}
