//! `Mutagen::Core::Catalog`: the mutants of some files, and the ones selected.

use std::collections::HashSet;
use std::sync::Arc;

use magnus::{Error, Module, Object, RArray, RModule, RString, Ruby, TryConvert, function, method};
use mutagen_core::activation::Activation;
use mutagen_core::mutate::mutant::Mutant;
use mutagen_core::mutate::operators::EDITION;
use mutagen_core::mutate::selection::{LineCoverage, Selection, Uncovered};
use mutagen_core::mutate::vocabulary::Vocabulary;
use mutagen_core::report::{self, RunInfo};
use mutagen_core::syntax::Source;

use crate::boundary::{bytes, define_class, from_json, guard, internal_error, usage_error};
use crate::changed_lines::ChangedLines;
use crate::report::Report;

#[magnus::wrap(class = "Mutagen::Core::Catalog", free_immediately)]
pub struct Catalog {
    pub catalog: Arc<mutagen_core::mutate::catalog::Catalog>,
    /// The ids that the engine is to judge, and the ignored ones among the selection.
    pub selected: HashSet<String>,
    /// Selected too, but already known to have no coverage.
    uncovered: Uncovered,
    run: RunInfo,
    warnings: Vec<String>,
}

impl Catalog {
    /// `files` are pairs of a path and its bytes.
    fn build(
        files: RArray,
        mutation: String,
        selection: String,
        changes: Option<&ChangedLines>,
        run: String,
    ) -> Result<Self, Error> {
        guard(|| {
            let sources = sources_in(files)?;
            let catalog =
                mutagen_core::mutate::catalog::Catalog::build(sources, &from_json(&mutation)?).map_err(usage_error)?;
            let selection: Selection = from_json(&selection)?;
            let selected = selection.apply(&catalog, changes.map(|changes| &changes.0)).map_err(usage_error)?;
            let mut run = RunInfo { shard: selection.shard, sample: selected.sample, ..from_json(&run)? };
            run.unexamined = selected.unexamined;
            run.settings.insert("selection".into(), selected.digest.to_string().into());
            run.settings.insert("edition".into(), EDITION.into());
            let (catalog, uncovered) = (Arc::new(catalog), Uncovered::default());
            Ok(Self { catalog, selected: selected.ids, uncovered, run, warnings: selected.warnings })
        })
    }

    /// The report that an engine records its findings in.
    pub fn pending_report(&self) -> report::Report {
        let ids = self.selected.iter().chain(&self.uncovered.ids).map(String::as_str).collect();
        let mut report = report::Report::new(&self.catalog, &ids, self.run.clone());
        report.record((&self.uncovered).into());
        report
    }

    /// The same, for a few of the mutants.
    pub fn pending_report_on(&self, ids: &HashSet<&str>) -> report::Report {
        report::Report::new(&self.catalog, ids, self.run.clone())
    }

    fn report(&self) -> Result<Report, Error> {
        guard(|| Ok(self.pending_report().into()))
    }

    fn without_uncovered(&self, name: String, result_set: RString, ages: String) -> Result<Self, Error> {
        guard(|| {
            let coverage = LineCoverage::parse(&bytes(result_set))
                .map_err(|error| usage_error(format!("cannot use {name}: {error}")))?;
            let uncovered = coverage.uncovered(&self.catalog, &self.selected, &from_json(&ages)?);
            Ok(Self {
                catalog: Arc::clone(&self.catalog),
                selected: &self.selected - &uncovered.ids,
                warnings: [&self.warnings[..], &uncovered.warnings].concat(),
                uncovered,
                run: self.run.clone(),
            })
        })
    }

    fn only(&self, ids: Vec<String>) -> Self {
        let (catalog, run) = (Arc::clone(&self.catalog), self.run.clone());
        Self { catalog, selected: HashSet::from_iter(ids), uncovered: Uncovered::default(), run, warnings: Vec::new() }
    }

    /// Pairs of a path and its new bytes, and the ids that each probe stands for.
    fn activation(ruby: &Ruby, this: &Self, tracking: bool) -> Result<(RArray, Vec<Vec<String>>), Error> {
        guard(|| {
            let Activation { files, probes } = if tracking {
                Activation::tracked(&this.catalog, &this.selected)
            } else {
                Activation::spliced(&this.catalog, &this.selected).map_err(usage_error)?
            };
            Ok((ruby.ary_from_iter(files.into_iter().map(|(path, bytes)| (path, ruby.str_from_slice(&bytes)))), probes))
        })
    }

    /// The path of the mutant's file, and its bytes with the edit.
    fn edited(ruby: &Ruby, this: &Self, id: String) -> Result<Option<(String, RString)>, Error> {
        let mut edited = guard(|| Activation::spliced(&this.catalog, &HashSet::from([id])).map_err(usage_error))?;
        Ok(edited.files.pop().map(|(path, bytes)| (path, ruby.str_from_slice(&bytes))))
    }

    /// The report's files that have since been edited, or that this catalog lacks.
    fn changed_since(&self, report: &Report) -> Vec<String> {
        report.0.borrow().changed_sources(&self.catalog).into_iter().map(String::from).collect()
    }

    fn ids(&self) -> Vec<String> {
        self.selected_mutants().map(|mutant| mutant.id.clone()).collect()
    }

    fn pending_ids(&self) -> Vec<String> {
        self.selected_mutants().filter(|mutant| mutant.ignored.is_none()).map(|mutant| mutant.id.clone()).collect()
    }

    fn any_pending(&self) -> bool {
        self.selected_mutants().any(|mutant| mutant.ignored.is_none())
    }

    fn paths(&self) -> Vec<String> {
        self.catalog.files.iter().map(|file| file.source.path.clone()).collect()
    }

    /// Pairs of a path and the reason.
    fn unparsed(&self) -> Vec<(String, String)> {
        self.catalog.unparsed.iter().map(|file| (file.path.clone(), file.reason.clone())).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.warnings.clone()
    }

    fn selected_mutants(&self) -> impl Iterator<Item = &Mutant> {
        self.catalog.files.iter().flat_map(|file| &file.mutants).filter(|mutant| self.selected.contains(&mutant.id))
    }
}

fn sources_in(files: RArray) -> Result<Vec<Source>, Error> {
    let files = files.into_iter().map(<(String, RString)>::try_convert);
    files.map(|file| file.map(|(path, content)| Source::new(path, bytes(content)))).collect()
}

/// As JSON, for the mutation settings.
fn vocabulary(files: RArray) -> Result<String, Error> {
    guard(|| serde_json::to_string(&Vocabulary::of(&sources_in(files)?)).map_err(internal_error))
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    core.const_set("EDITION", EDITION)?;
    core.define_singleton_method("vocabulary", function!(vocabulary, 1))?;
    let catalog = define_class::<Catalog>(ruby, core, "Catalog")?;
    catalog.define_singleton_method("build", function!(Catalog::build, 5))?;
    catalog.define_method("report", method!(Catalog::report, 0))?;
    catalog.define_method("without_uncovered", method!(Catalog::without_uncovered, 3))?;
    catalog.define_method("only", method!(Catalog::only, 1))?;
    catalog.define_method("activation", method!(Catalog::activation, 1))?;
    catalog.define_method("changed_since", method!(Catalog::changed_since, 1))?;
    catalog.define_method("ids", method!(Catalog::ids, 0))?;
    catalog.define_method("edited", method!(Catalog::edited, 1))?;
    catalog.define_method("pending_ids", method!(Catalog::pending_ids, 0))?;
    catalog.define_method("pending?", method!(Catalog::any_pending, 0))?;
    catalog.define_method("paths", method!(Catalog::paths, 0))?;
    catalog.define_method("unparsed", method!(Catalog::unparsed, 0))?;
    catalog.define_method("warnings", method!(Catalog::warnings, 0))
}
