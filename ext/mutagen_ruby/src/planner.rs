//! `Mutagen::Core::Planner`, and `Mutagen::Core::StoredCache`, which it may start from.

use std::cell::{Cell, RefCell};

use magnus::{Error, Module, Object, RArray, RModule, RString, Ruby, TryConvert, function, method};
use mutagen_core::cache::snapshot::Snapshot;
use mutagen_core::cache::stored::Stored;
use mutagen_core::cache::verdicts::Cache;
use mutagen_core::model::codebase::Codebase;
use mutagen_core::plan;
use mutagen_core::syntax::Source;
use serde::Serialize;

use crate::boundary::{bytes, define_class, from_json, guard, internal_error};
use crate::catalog::Catalog;
use crate::report::Report;

#[magnus::wrap(class = "Mutagen::Core::StoredCache", free_immediately)]
struct StoredCache(Cell<Option<Result<Stored, &'static str>>>);

#[magnus::wrap(class = "Mutagen::Core::Planner", free_immediately)]
struct Planner(RefCell<plan::Planner>);

impl StoredCache {
    /// The cache, and the files outside the project that it depends on.
    fn read(document: RString, log: RString) -> Result<(Self, Vec<String>), Error> {
        guard(|| {
            let stored = Stored::read(&bytes(document), &bytes(log));
            let outside_files = stored.as_ref().map(|stored| stored.outside_files.clone()).unwrap_or_default();
            Ok((Self(Cell::new(Some(stored))), outside_files))
        })
    }
}

impl Planner {
    /// `sources` and `tests` are pairs of a path and its bytes; `inputs` has the digests of everything else.
    fn new(
        catalog: &Catalog,
        settings: String,
        sources: RArray,
        tests: RArray,
        stored: Option<&StoredCache>,
        inputs: String,
    ) -> Result<Self, Error> {
        guard(|| {
            let codebase = Codebase::new(&catalog.catalog, &catalog.selected, sources_in(sources)?);
            let tests = sources_in(tests)?;
            let cache = match stored.and_then(|stored| stored.0.take()) {
                Some(stored) => Cache::open(stored, Snapshot::of(&codebase, &tests, from_json(&inputs)?), &codebase),
                None => Cache::default(),
            };
            Ok(Self(RefCell::new(plan::Planner::new(from_json(&settings)?, codebase, tests, cache))))
        })
    }

    fn with<Output>(&self, call: impl FnOnce(&mut plan::Planner) -> Result<Output, Error>) -> Result<Output, Error> {
        guard(|| call(&mut self.0.borrow_mut()))
    }

    fn status(&self) -> Result<String, Error> {
        self.with(|planner| to_json(planner.run.status()))
    }

    /// Pairs of a real path and its switched code, the number of probes, and the probes of methods.
    fn instrumented(ruby: &Ruby, this: &Self) -> Result<(RArray, usize, Vec<u32>), Error> {
        this.with(|planner| {
            let files = planner.run.codebase.instrumented().into_iter();
            let files = files.map(|(path, code)| (planner.run.settings.real_path(path), ruby.str_from_slice(&code)));
            let method_probes = planner.run.codebase.methods.iter().map(|method| method.probe).collect();
            Ok((ruby.ary_from_iter(files), planner.run.codebase.probe_count(), method_probes))
        })
    }

    fn spliced(ruby: &Ruby, this: &Self, mutant: usize) -> Result<RString, Error> {
        this.with(|planner| {
            Ok(ruby.str_from_slice(&planner.run.codebase.spliced(&planner.run.codebase.mutants[mutant])))
        })
    }

    fn next(&self, job: usize) -> Result<String, Error> {
        self.with(|planner| to_json(planner.next(job).map_err(internal_error)?))
    }

    fn record(&self, job: usize, event: String, journal: RString) -> Result<(), Error> {
        self.with(|planner| planner.record(job, from_json(&event)?, &bytes(journal)).map_err(internal_error))
    }

    fn outside_files(&self) -> Result<Vec<String>, Error> {
        self.with(|planner| Ok(planner.run.outside_files()))
    }

    fn add_outside_files(&self, digests: String) -> Result<(), Error> {
        self.with(|planner| from_json(&digests).map(|digests| planner.run.cache.add_outside_files(digests)))
    }

    /// `meanwhile` is what is now on disk.
    fn cache_document(ruby: &Ruby, this: &Self, meanwhile: Option<&StoredCache>) -> Result<RString, Error> {
        this.with(|planner| {
            Ok(ruby.str_from_slice(&planner.run.cache_bytes(meanwhile.and_then(|stored| stored.0.take()?.ok()))))
        })
    }

    fn cache_log(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        this.with(|planner| Ok(ruby.str_from_slice(&planner.run.cache.take_log())))
    }

    fn stats(&self) -> Result<String, Error> {
        self.with(|planner| to_json(planner.stats()))
    }

    fn report(&self, catalog: &Catalog, timings: String) -> Result<Report, Error> {
        self.with(|planner| {
            let mut report = catalog.pending_report();
            report.record(planner.run.findings(from_json(&timings)?));
            Ok(report.into())
        })
    }
}

fn sources_in(files: RArray) -> Result<Vec<Source>, Error> {
    let files = files.into_iter().map(<(String, RString)>::try_convert);
    files.map(|file| file.map(|(path, content)| Source::new(path, bytes(content)))).collect()
}

fn to_json(value: impl Serialize) -> Result<String, Error> {
    serde_json::to_string(&value).map_err(internal_error)
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    let stored = define_class::<StoredCache>(ruby, core, "StoredCache")?;
    stored.define_singleton_method("read", function!(StoredCache::read, 2))?;

    let planner = define_class::<Planner>(ruby, core, "Planner")?;
    planner.define_singleton_method("new", function!(Planner::new, 6))?;
    planner.define_method("status", method!(Planner::status, 0))?;
    planner.define_method("instrumented", method!(Planner::instrumented, 0))?;
    planner.define_method("spliced", method!(Planner::spliced, 1))?;
    planner.define_method("next", method!(Planner::next, 1))?;
    planner.define_method("record", method!(Planner::record, 3))?;
    planner.define_method("outside_files", method!(Planner::outside_files, 0))?;
    planner.define_method("add_outside_files", method!(Planner::add_outside_files, 1))?;
    planner.define_method("cache_document", method!(Planner::cache_document, 1))?;
    planner.define_method("cache_log", method!(Planner::cache_log, 0))?;
    planner.define_method("stats", method!(Planner::stats, 0))?;
    planner.define_method("report", method!(Planner::report, 2))
}
