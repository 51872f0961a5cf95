//! The project's source files with their probes numbered as one, and the mutants to judge.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::test_files::TestFiles;
use crate::digest::Digest;
use crate::instrument::{Layout, Placement, Unit};
use crate::mutate::catalog::Catalog;
use crate::mutate::mutant::Mutant;
use crate::syntax::declarations::Declaration;
use crate::syntax::{Edit, Source, in_parallel};

pub type Probe = u32;
/// An index into `Codebase::units`.
pub type UnitId = u32;

pub struct CodeFile {
    pub source: Source,
    pub layout: Layout,
    pub first_probe: Probe,
    pub first_unit: UnitId,
}

/// A mutant that this run is to judge, with its place among the probes.
pub struct PlannedMutant {
    pub id: String,
    pub subject: String,
    pub edit: Edit,
    pub file: usize,
    pub placement: Placement,
    pub probe: Probe,
    /// The innermost method or block that holds it.
    pub unit: Option<UnitId>,
    /// Its name in the cache. An id alone may pass to an equal edit nearby when code is removed.
    pub key: Digest,
}

#[derive(Default)]
pub struct Codebase {
    pub files: Vec<CodeFile>,
    /// Those of all the files, with their probes numbered as one.
    pub units: Vec<Unit>,
    pub test_files: TestFiles,
    /// By the name of a use: the text of the other files that tests read.
    pub texts: BTreeMap<String, Vec<u8>>,
    pub mutants: Vec<PlannedMutant>,
    unit_at: Vec<Option<UnitId>>,
    /// By a method's bare name: the methods that call one of that name, and keep the result beyond the test.
    keepers: HashMap<String, Vec<UnitId>>,
}

impl Codebase {
    /// `others` are the project's source files that the catalog may lack. They are instrumented too, for loop
    /// budgets and so that the cache knows which of their methods ran.
    pub fn new(catalog: &Catalog, selected: &HashSet<String>, others: Vec<Source>, tests: Vec<Source>) -> Self {
        let mut by_path: HashMap<String, (Source, Vec<&Mutant>)> =
            others.into_iter().map(|source| (source.path.clone(), (source, Vec::new()))).collect();
        for file in &catalog.files {
            let wanted = |mutant: &&Mutant| mutant.ignored.is_none() && selected.contains(&mutant.id);
            by_path
                .insert(file.source.path.clone(), (file.source.clone(), file.mutants.iter().filter(wanted).collect()));
        }
        let mut files: Vec<_> = by_path.into_values().collect();
        files.sort_by(|one, other| one.0.path.cmp(&other.0.path));

        let mut codebase = Self { test_files: TestFiles::new(tests), ..Self::default() };
        for (layout, source, mutants) in in_parallel(files, |(source, mutants)| {
            (Layout::of(&source, mutants.iter().map(|mutant| mutant.edits())), source, mutants)
        }) {
            codebase.add(source, layout, &mutants);
        }
        codebase
    }

    pub fn probe_count(&self) -> usize {
        self.unit_at.len()
    }

    pub fn unit_at(&self, probe: Probe) -> Option<UnitId> {
        self.unit_at.get(probe as usize).copied().flatten()
    }

    pub fn units_among<'probes>(&self, probes: impl IntoIterator<Item = &'probes Probe>) -> Vec<UnitId> {
        let mut methods: Vec<_> = probes.into_iter().filter_map(|&probe| self.unit_at(probe)).collect();
        methods.sort_unstable();
        methods.dedup();
        methods
    }

    pub fn unit(&self, unit: UnitId) -> &Unit {
        &self.units[unit as usize]
    }

    /// The methods, in any file, that may keep this one's result beyond the test.
    pub fn keepers_of(&self, method: UnitId) -> &[UnitId] {
        self.keepers.get(bare_name(&self.unit(method).name)).map_or(&[], Vec::as_slice)
    }

    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.files.iter().flat_map(|file| &file.layout.declarations)
    }

    pub fn path_of(&self, mutant: &PlannedMutant) -> &str {
        &self.files[mutant.file].source.path
    }

    /// Each file's path and switched code.
    pub fn instrumented(&self) -> Vec<(&str, Vec<u8>)> {
        self.files
            .iter()
            .map(|file| (file.source.path.as_str(), file.layout.render(&file.source, file.first_probe)))
            .collect()
    }

    /// Each file that these mutants are in, with their edits written into it.
    pub fn spliced(&self, mutants: &[usize]) -> Vec<(&str, Vec<u8>)> {
        let mut edits: BTreeMap<usize, Vec<&Edit>> = BTreeMap::new();
        for mutant in mutants.iter().map(|&index| &self.mutants[index]) {
            edits.entry(mutant.file).or_default().push(&mutant.edit);
        }
        in_parallel(edits, |(file, mut edits)| {
            let CodeFile { source, layout, first_probe, .. } = &self.files[file];
            edits.sort_by_key(|edit| edit.range.start);
            (source.path.as_str(), layout.splice(source, &edits, *first_probe))
        })
    }

    /// The declaration that a mutant outside any method edits.
    pub fn declaration_of(&self, mutant: &PlannedMutant) -> Option<&Declaration> {
        let file = &self.files[mutant.file];
        // An edit that removes a statement may take the line break before it too.
        let range = &mutant.edit.range;
        let overlaps =
            |it: &&Declaration| it.range.start < range.end.max(range.start + 1) && range.start < it.range.end;
        let found = file.layout.declarations.iter().rfind(overlaps).filter(|_| mutant.placement.unit.is_none());
        found
            .filter(|it| file.layout.declarations.iter().filter(overlaps).count() == 1 || it.range.start <= range.start)
    }

    fn add(&mut self, source: Source, layout: Layout, mutants: &[&Mutant]) {
        let (first_probe, first_unit) = (self.unit_at.len() as Probe, self.units.len() as UnitId);
        self.unit_at.resize((first_probe + layout.probes()) as usize, None);
        for unit in &layout.units {
            let probe = first_probe + unit.probe;
            self.unit_at[probe as usize] = Some(self.units.len() as UnitId);
            for supplier in &unit.suppliers {
                self.keepers.entry(supplier.clone()).or_default().push(self.units.len() as UnitId);
            }
            self.units.push(Unit { probe, ..unit.clone() });
        }
        for (&mutant, &placement) in mutants.iter().zip(&layout.placements) {
            let home = placement.unit.map(|unit| &layout.units[unit]);
            let place = home.map(|unit| format!("{} {}", unit.key, mutant.edit.range.start.abs_diff(unit.range.start)));
            let holds =
                |unit: &Unit| unit.range.start < mutant.edit.range.start && mutant.edit.range.end <= unit.range.end;
            let around_site = || layout.units.iter().rposition(holds).filter(|_| !placement.at_load);
            self.mutants.push(PlannedMutant {
                key: Digest::of_parts([mutant.id.as_bytes(), place.unwrap_or_default().as_bytes(), &mutant.edit.text]),
                id: mutant.id.clone(),
                subject: mutant.subject.clone(),
                edit: mutant.edit.clone(),
                file: self.files.len(),
                placement,
                probe: first_probe + placement.probe,
                unit: placement.unit.or_else(around_site).map(|unit| first_unit + unit as UnitId),
            });
        }
        self.files.push(CodeFile { source, layout, first_probe, first_unit });
    }
}

/// `total` for `Task#total`.
pub fn bare_name(subject: &str) -> &str {
    subject.rsplit(['#', '.']).next().unwrap_or(subject)
}

/// `Shop::Order` for `Shop::Order#total`.
pub fn owner_of(subject: &str) -> &str {
    subject.split(['#', '.']).next().unwrap_or(subject)
}

/// `Order` for `Shop::Order`.
pub fn last_segment(constant: &str) -> &str {
    constant.rsplit("::").next().unwrap_or(constant)
}
