//! `Mutagen::Core::Run`, the planner, and `Mutagen::Core::StoredCache`, which it may start from.

use std::cell::{Cell, RefCell};

use magnus::{Error, Module, Object, RArray, RModule, RString, Ruby, TryConvert, function, method};
use mutagen_core::cache::{Cache, Snapshot, Stored};
use mutagen_core::plan;
use mutagen_core::plan::codebase::Codebase;
use mutagen_core::syntax::Source;
use serde::Serialize;

use crate::boundary::{bytes, define_class, from_json, guard, internal_error};
use crate::catalog::Catalog;
use crate::report::Report;

#[magnus::wrap(class = "Mutagen::Core::StoredCache", free_immediately)]
struct StoredCache(Cell<Option<Result<Stored, &'static str>>>);

#[magnus::wrap(class = "Mutagen::Core::Run", free_immediately)]
struct Run(RefCell<plan::Run>);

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

impl Run {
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
            Ok(Self(RefCell::new(plan::Run::new(from_json(&settings)?, codebase, tests, cache))))
        })
    }

    fn with<Output>(&self, call: impl FnOnce(&mut plan::Run) -> Result<Output, Error>) -> Result<Output, Error> {
        guard(|| call(&mut self.0.borrow_mut()))
    }

    fn status(&self) -> Result<String, Error> {
        self.with(|run| to_json(run.status()))
    }

    /// Pairs of a real path and its switched code, the number of probes, and the probes of methods.
    fn instrumented(ruby: &Ruby, this: &Self) -> Result<(RArray, usize, Vec<u32>), Error> {
        this.with(|run| {
            let files = run.codebase.instrumented().into_iter();
            let files = files.map(|(path, code)| (run.settings.real_path(path), ruby.str_from_slice(&code)));
            let method_probes = run.codebase.methods.iter().map(|method| method.probe).collect();
            Ok((ruby.ary_from_iter(files), run.codebase.probe_count(), method_probes))
        })
    }

    fn spliced(ruby: &Ruby, this: &Self, target: usize) -> Result<RString, Error> {
        this.with(|run| Ok(ruby.str_from_slice(&run.codebase.spliced(&run.codebase.targets[target]))))
    }

    fn booted(&self, journal: RString, boot: String) -> Result<String, Error> {
        self.with(|run| to_json(run.booted(&bytes(journal), &from_json(&boot)?)))
    }

    fn next_order(&self, job: usize) -> Result<String, Error> {
        self.with(|run| to_json(run.next_order(job)))
    }

    fn record(&self, job: usize, journal: RString, ending: String, seconds: f64) -> Result<(), Error> {
        self.with(|run| from_json(&ending).map(|ending| run.record(job, &bytes(journal), &ending, seconds)))
    }

    fn end_trace(&self) -> Result<String, Error> {
        self.with(|run| to_json(run.end_trace()))
    }

    fn warmed(&self, setup_journal: RString) -> Result<Vec<u32>, Error> {
        self.with(|run| Ok(run.warmed(&bytes(setup_journal))))
    }

    fn start_judging(&self, priming_journal: Option<RString>) -> Result<String, Error> {
        self.with(|run| to_json(run.start_judging(priming_journal.map(bytes).as_deref())))
    }

    fn add_teardown(&self, journal: RString) -> Result<usize, Error> {
        self.with(|run| Ok(run.add_teardown(&bytes(journal))))
    }

    fn outside_files(&self) -> Result<Vec<String>, Error> {
        self.with(|run| Ok(run.outside_files()))
    }

    fn add_outside_files(&self, digests: String) -> Result<(), Error> {
        self.with(|run| from_json(&digests).map(|digests| run.cache.add_outside_files(digests)))
    }

    /// `meanwhile` is what is now on disk.
    fn cache_document(ruby: &Ruby, this: &Self, meanwhile: Option<&StoredCache>) -> Result<RString, Error> {
        this.with(|run| Ok(ruby.str_from_slice(&run.cache_bytes(meanwhile.and_then(|stored| stored.0.take()?.ok())))))
    }

    fn cache_log(ruby: &Ruby, this: &Self) -> Result<RString, Error> {
        this.with(|run| Ok(ruby.str_from_slice(&run.cache.take_log())))
    }

    fn stats(&self) -> Result<String, Error> {
        self.with(|run| to_json(run.stats()))
    }

    fn report(&self, catalog: &Catalog, timings: String) -> Result<Report, Error> {
        self.with(|run| {
            let mut report = catalog.pending_report();
            report.record(run.findings(from_json(&timings)?));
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

    let run = define_class::<Run>(ruby, core, "Run")?;
    run.define_singleton_method("new", function!(Run::new, 6))?;
    run.define_method("status", method!(Run::status, 0))?;
    run.define_method("instrumented", method!(Run::instrumented, 0))?;
    run.define_method("spliced", method!(Run::spliced, 1))?;
    run.define_method("booted", method!(Run::booted, 2))?;
    run.define_method("next_order", method!(Run::next_order, 1))?;
    run.define_method("record", method!(Run::record, 4))?;
    run.define_method("end_trace", method!(Run::end_trace, 0))?;
    run.define_method("warmed", method!(Run::warmed, 1))?;
    run.define_method("start_judging", method!(Run::start_judging, 1))?;
    run.define_method("add_teardown", method!(Run::add_teardown, 1))?;
    run.define_method("outside_files", method!(Run::outside_files, 0))?;
    run.define_method("add_outside_files", method!(Run::add_outside_files, 1))?;
    run.define_method("cache_document", method!(Run::cache_document, 1))?;
    run.define_method("cache_log", method!(Run::cache_log, 0))?;
    run.define_method("stats", method!(Run::stats, 0))?;
    run.define_method("report", method!(Run::report, 2))
}
