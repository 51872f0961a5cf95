//! `Mutagen::Core::Planner`, and `Mutagen::Core::StoredCache`, which it may start from.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use magnus::{Error, Module, Object, RArray, RModule, RString, Ruby, TryConvert, function, method};
use mutagen_core::cache::verdicts::{Cache, Found};
use mutagen_core::model::codebase::Codebase;
use mutagen_core::plan;
use mutagen_core::syntax::Source;
use serde::Serialize;

use crate::boundary::{bytes, define_class, from_json, guard, internal_error};
use crate::catalog::Catalog;
use crate::report::Report;

#[magnus::wrap(class = "Mutagen::Core::StoredCache", free_immediately)]
struct StoredCache(Cell<Option<Found>>);

#[magnus::wrap(class = "Mutagen::Core::Planner", free_immediately)]
struct Planner(RefCell<plan::Planner>);

/// The cache, the names of the inputs that it depends on, and for one of format 1 its files outside the project.
type Opened = (StoredCache, Vec<String>, Option<Vec<String>>);

impl StoredCache {
    fn read(document: RString, log: RString) -> Result<Opened, Error> {
        guard(|| {
            let found = Found::read(&bytes(document), &bytes(log));
            let outside_files = if let Found::Old(old) = &found { Some(old.outside_files.clone()) } else { None };
            let input_names = found.input_names();
            Ok((Self(Cell::new(Some(found))), input_names, outside_files))
        })
    }

    fn missed_ids(document: RString) -> Result<Option<Vec<String>>, Error> {
        guard(|| Ok(Found::read(&bytes(document), b"").missed().map(Vec::from_iter)))
    }

    fn caught_ids(document: RString) -> Result<Vec<String>, Error> {
        guard(|| Ok(Vec::from_iter(Found::read(&bytes(document), b"").caught())))
    }
}

impl Planner {
    /// `sources`, `tests` and `texts` are pairs of a name and its bytes; `today` has the digests of everything else.
    fn new(
        catalog: &Catalog,
        settings: String,
        sources: RArray,
        tests: RArray,
        stored: Option<&StoredCache>,
        today: String,
        texts: RArray,
    ) -> Result<Self, Error> {
        guard(|| {
            let (sources, tests) = (sources_in(sources)?, sources_in(tests)?);
            let mut codebase = Codebase::new(&catalog.catalog, &catalog.selected, sources, tests);
            codebase.texts = texts_in(texts)?;
            let kept = match stored.and_then(|stored| stored.0.take()) {
                Some(found) => Cache::open(found, from_json(&today)?, &codebase),
                None => Default::default(),
            };
            Ok(Self(RefCell::new(plan::Planner::new(from_json(&settings)?, codebase, kept))))
        })
    }

    fn with<Output>(&self, call: impl FnOnce(&mut plan::Planner) -> Result<Output, Error>) -> Result<Output, Error> {
        guard(|| call(&mut self.0.borrow_mut()))
    }

    fn status(&self) -> Result<String, Error> {
        self.with(|planner| to_json(planner.run.status()))
    }

    /// Pairs of a real path and its switched code, the number of probes, and the probes of units.
    fn instrumented(ruby: &Ruby, this: &Self) -> Result<(RArray, usize, Vec<u32>), Error> {
        this.with(|planner| {
            let files = planner.run.codebase.instrumented().into_iter();
            let files = files.map(|(path, code)| (planner.run.settings.real_path(path), ruby.str_from_slice(&code)));
            let unit_probes = planner.run.codebase.units.iter().map(|unit| unit.probe).collect();
            Ok((ruby.ary_from_iter(files), planner.run.codebase.probe_count(), unit_probes))
        })
    }

    /// Pairs of a real path and its code with those mutants' edits.
    fn spliced(ruby: &Ruby, this: &Self, mutants: Vec<usize>) -> Result<RArray, Error> {
        this.with(|planner| {
            let files = planner.run.codebase.spliced(&mutants).into_iter();
            Ok(ruby.ary_from_iter(
                files.map(|(path, code)| (planner.run.settings.real_path(path), ruby.str_from_slice(&code))),
            ))
        })
    }

    fn next(&self, job: usize) -> Result<String, Error> {
        self.with(|planner| to_json(planner.next(job).map_err(internal_error)?))
    }

    fn record(&self, job: usize, event: String, journal: RString) -> Result<(), Error> {
        self.with(|planner| planner.record(job, from_json(&event)?, &bytes(journal)).map_err(internal_error))
    }

    /// The names of all the inputs, of those that have no digest yet, and the files that the tests wrote.
    fn inputs(&self) -> Result<String, Error> {
        self.with(|planner| {
            let (cache, written) = (&planner.run.cache, planner.run.written_files());
            to_json((Vec::from_iter(cache.input_names()), cache.new_inputs(), written))
        })
    }

    fn set_inputs(&self, digests: String, texts: RArray) -> Result<(), Error> {
        self.with(|planner| {
            planner.run.cache.set_inputs(from_json(&digests)?);
            planner.run.codebase.texts.extend(texts_in(texts)?);
            Ok(())
        })
    }

    /// `meanwhile` is what is now on disk.
    fn cache_document(ruby: &Ruby, this: &Self, meanwhile: Option<&StoredCache>) -> Result<RString, Error> {
        this.with(|planner| {
            Ok(ruby.str_from_slice(&planner.run.cache_bytes(meanwhile.and_then(|stored| stored.0.take()))))
        })
    }

    fn cache_log(ruby: &Ruby, this: &Self) -> Result<Option<RString>, Error> {
        this.with(|planner| Ok(planner.run.cache.take_log().map(|lines| ruby.str_from_slice(&lines))))
    }

    fn stats(&self) -> Result<String, Error> {
        self.with(|planner| to_json(planner.stats()))
    }

    fn situation(&self, now: f64, underway: Vec<(usize, f64)>) -> Result<String, Error> {
        self.with(|planner| to_json(planner.situation(now, &underway)))
    }

    /// Pairs of an id and a status.
    fn news(&self) -> Result<Vec<(String, String)>, Error> {
        self.with(|planner| Ok(planner.run.take_news().into_iter().map(|(id, it)| (id, format!("{it:?}"))).collect()))
    }

    fn reached(&self) -> Result<String, Error> {
        self.with(|planner| to_json(planner.run.reached()))
    }

    fn report_on(&self, catalog: &Catalog, ids: Vec<String>) -> Result<Report, Error> {
        self.with(|planner| {
            let ids = ids.iter().map(String::as_str).collect();
            let mut report = catalog.pending_report_on(&ids);
            report.record(planner.run.findings_on(&ids));
            Ok(report.into())
        })
    }

    fn report(&self, catalog: &Catalog, timings: String) -> Result<Report, Error> {
        self.with(|planner| {
            let mut report = catalog.pending_report();
            report.record(planner.run.findings(from_json(&timings)?));
            Ok(report.into())
        })
    }
}

fn texts_in(files: RArray) -> Result<BTreeMap<String, Vec<u8>>, Error> {
    let files = files.into_iter().map(<(String, RString)>::try_convert);
    files.map(|file| file.map(|(name, content)| (name, bytes(content)))).collect()
}

fn sources_in(files: RArray) -> Result<Vec<Source>, Error> {
    Ok(texts_in(files)?.into_iter().map(|(path, content)| Source::new(path, content)).collect())
}

fn to_json(value: impl Serialize) -> Result<String, Error> {
    serde_json::to_string(&value).map_err(internal_error)
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    let stored = define_class::<StoredCache>(ruby, core, "StoredCache")?;
    stored.define_singleton_method("read", function!(StoredCache::read, 2))?;
    stored.define_singleton_method("missed_ids", function!(StoredCache::missed_ids, 1))?;
    stored.define_singleton_method("caught_ids", function!(StoredCache::caught_ids, 1))?;

    let planner = define_class::<Planner>(ruby, core, "Planner")?;
    planner.define_singleton_method("new", function!(Planner::new, 7))?;
    planner.define_method("status", method!(Planner::status, 0))?;
    planner.define_method("instrumented", method!(Planner::instrumented, 0))?;
    planner.define_method("spliced", method!(Planner::spliced, 1))?;
    planner.define_method("next", method!(Planner::next, 1))?;
    planner.define_method("record", method!(Planner::record, 3))?;
    planner.define_method("inputs", method!(Planner::inputs, 0))?;
    planner.define_method("set_inputs", method!(Planner::set_inputs, 2))?;
    planner.define_method("cache_document", method!(Planner::cache_document, 1))?;
    planner.define_method("cache_log", method!(Planner::cache_log, 0))?;
    planner.define_method("stats", method!(Planner::stats, 0))?;
    planner.define_method("situation", method!(Planner::situation, 2))?;
    planner.define_method("news", method!(Planner::news, 0))?;
    planner.define_method("reached", method!(Planner::reached, 0))?;
    planner.define_method("report_on", method!(Planner::report_on, 2))?;
    planner.define_method("report", method!(Planner::report, 2))
}
