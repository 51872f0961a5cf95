//! The sources that put selected mutants into any Ruby process, or that record which of them it reaches.

#[cfg(test)]
mod tests;

use std::collections::HashSet;

use crate::instrument::Layout;
use crate::mutate::catalog::{Catalog, MutatedFile};
use crate::mutate::mutant::Mutant;
use crate::syntax::in_parallel;

#[derive(Debug, Default, PartialEq)]
pub struct Activation {
    /// Pairs of a path and the bytes to load in its place.
    pub files: Vec<(String, Vec<u8>)>,
    /// For each probe in those files, the ids of the mutants that it stands for.
    pub probes: Vec<Vec<String>>,
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the mutants {0} and {1} edit the same code, so they cannot be active together")]
pub struct OverlapError(String, String);

impl Activation {
    /// Each file with the edits of its mutants, and nothing else.
    pub fn spliced(catalog: &Catalog, ids: &HashSet<String>) -> Result<Self, OverlapError> {
        let mut files = Vec::new();
        for (file, mut mutants) in by_file(catalog, |mutant| ids.contains(&mutant.id)) {
            mutants.sort_by_key(|mutant| (mutant.edit.range.start, mutant.edit.range.end));
            let overlap = |pair: &&[&Mutant]| pair[0].edit.range.end > pair[1].edit.range.start;
            if let Some([first, second]) = mutants.windows(2).find(overlap) {
                return Err(OverlapError(first.id.clone(), second.id.clone()));
            }
            let bytes = mutants.iter().rfold(file.source.bytes.clone(), |bytes, mutant| mutant.edit.apply(&bytes));
            files.push((file.source.path.clone(), bytes));
        }
        Ok(Self { files, probes: Vec::new() })
    }

    /// Each file with probes at its mutants, none of which is ever switched on.
    pub fn tracked(catalog: &Catalog, ids: &HashSet<String>) -> Self {
        let chosen = by_file(catalog, |mutant| ids.contains(&mutant.id) && mutant.ignored.is_none());
        let layouts = in_parallel(&chosen, |(file, mutants)| {
            Layout::of(&file.source, mutants.iter().map(|mutant| mutant.edits()))
        });
        let mut activation = Self::default();
        for ((file, mutants), layout) in chosen.iter().zip(layouts) {
            let first = activation.probes.len();
            activation.probes.resize(first + layout.probes() as usize, Vec::new());
            for (mutant, placement) in mutants.iter().zip(&layout.placements) {
                activation.probes[first + placement.probe as usize].push(mutant.id.clone());
            }
            activation.files.push((file.source.path.clone(), layout.render(&file.source, first as u32)));
        }
        activation
    }
}

fn by_file(catalog: &Catalog, wanted: impl Fn(&&Mutant) -> bool) -> Vec<(&MutatedFile, Vec<&Mutant>)> {
    let files = catalog.files.iter().map(|file| (file, file.mutants.iter().filter(&wanted).collect::<Vec<_>>()));
    files.filter(|(_, mutants)| !mutants.is_empty()).collect()
}
