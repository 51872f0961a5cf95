//! A made-up project. Each method has one mutant, so both go by the method's number.

use std::collections::{BTreeMap, HashSet};

use crate::cache::snapshot::Snapshot;
use crate::cache::stored::Stored;
use crate::cache::verdicts::Cache;
use crate::digest::Digest;
use crate::model::codebase::Codebase;
use crate::mutate::catalog::{Catalog, MutationSettings};
use crate::plan::phases::Planner;
use crate::plan::settings::RunSettings;
use crate::protocol::task::Ending;
use crate::syntax::Source;

pub const ROOT: &str = "/shop";
pub const SOURCE: &str = "lib/shop.rb";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Plain,
    /// Only the first call in a process runs it.
    Memoized,
    /// Only the calls after the first in a process run it.
    CacheHit,
    /// It writes a global.
    LeaksState,
    /// It runs while the project loads.
    AtLoad,
}

#[derive(Clone, Debug, Default)]
pub struct Method {
    pub kind: Kind,
    pub revision: u32,
    /// Another method, which only its mutant calls.
    pub detour: Option<usize>,
    pub mutant_breaks_loading: bool,
    /// Its mutant leaves a file, which fails the tests that mind until it is moved.
    pub mutant_leaves_a_file: bool,
}

/// What a mutant does to a test, once it has run in that process.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    Fails,
    /// Only if that test ran earlier in the process.
    FailsAfter(usize),
    Crashes,
    Loops,
    Hangs,
}

/// Why a test may fail with no mutant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    Broken,
    Needs(usize),
    SpoiltBy(usize),
    /// Counting its runs in all processes.
    FailsEvery(u32),
    BreaksAfter(u32),
    /// It fails while another job may be running it too.
    HoldsAPort,
    NeedsTheBootThread,
    MindsLeftFiles,
}

#[derive(Clone, Debug, Default)]
pub struct Test {
    pub calls: Vec<usize>,
    pub effects: BTreeMap<usize, Effect>,
    pub quirk: Option<Quirk>,
    pub revision: u32,
    /// Its file names the class.
    pub names_the_class: bool,
    /// It makes a record of the class, as Rails would report.
    pub uses_the_class: bool,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub methods: Vec<Method>,
    /// In the usual order.
    pub tests: Vec<Test>,
    pub tests_per_file: usize,
    /// Of each test.
    pub test_seconds: f64,
    /// The methods that the suite's last hook calls. It catches their mutants.
    pub last_hook: Vec<usize>,
    pub settings: RunSettings,
    pub jobs: usize,
    pub shuffled: bool,
    pub data_revision: u32,
    pub boot_threads: Vec<String>,
    /// How the first tasks with a mutant end, whatever the mutant does.
    pub mishaps: Vec<Ending>,
    /// Decides which job finishes next.
    pub seed: u64,
}

pub fn calling(methods: &[usize]) -> Test {
    Test { calls: methods.to_vec(), ..Test::default() }
}

impl Test {
    pub fn catching(self, method: usize) -> Self {
        self.on(method, Effect::Fails)
    }

    pub fn on(mut self, method: usize, effect: Effect) -> Self {
        self.effects.insert(method, effect);
        self
    }

    pub fn with(self, quirk: Quirk) -> Self {
        Self { quirk: Some(quirk), ..self }
    }
}

impl Project {
    pub fn new(kinds: &[Kind], tests: impl IntoIterator<Item = Test>) -> Self {
        let settings = serde_json::json!({
            "root": ROOT, "linked": {}, "coverage": true, "timeout_multiplier": 3.0, "minimum_timeout": 5.0,
            "boot_timeout": 300.0, "ignore_failing": false, "matrix": false, "verify": false, "by_command": false,
        });
        Self {
            methods: kinds.iter().map(|&kind| Method { kind, ..Method::default() }).collect(),
            tests: tests.into_iter().collect(),
            settings: serde_json::from_value(settings).unwrap(),
            tests_per_file: 1,
            test_seconds: 0.001,
            last_hook: Vec::new(),
            jobs: 1,
            shuffled: false,
            data_revision: 0,
            boot_threads: Vec::new(),
            mishaps: Vec::new(),
            seed: 0,
        }
    }

    pub fn plain(methods: usize, tests: impl IntoIterator<Item = Test>) -> Self {
        Self::new(&vec![Kind::Plain; methods], tests)
    }

    pub fn open(&self, stored: Result<Stored, &str>) -> Planner {
        let settings = MutationSettings { operators: vec!["arithmetic".to_owned()], ..MutationSettings::default() };
        let catalog = Catalog::build(vec![self.source()], &settings).unwrap();
        let selected: HashSet<String> = catalog.files[0].mutants.iter().map(|mutant| mutant.id.clone()).collect();
        let codebase = Codebase::new(&catalog, &selected, Vec::new());
        assert_eq!(codebase.mutants.len(), self.methods.len());

        let tests = self.test_sources();
        let inputs = BTreeMap::from([("data.yml".to_owned(), Digest::of(self.data_revision.to_le_bytes()))]);
        let cache = Cache::open(stored, Snapshot::of(&codebase, &tests, inputs), &codebase);
        Planner::new(self.settings.clone(), codebase, tests, cache)
    }

    pub fn test_file(&self, test: usize) -> String {
        format!("spec/t{}_spec.rb", test / self.tests_per_file)
    }

    fn test_sources(&self) -> Vec<Source> {
        let example =
            |test: &Test| format!("it {{ [{}, {}] }}; ", test.revision, if test.names_the_class { "Shop" } else { "" });
        let file = |(number, tests): (usize, &[Test])| {
            let examples: String = tests.iter().map(example).collect();
            Source::new(self.test_file(number * self.tests_per_file), format!("describe(:a) {{ {examples}}}"))
        };
        self.tests.chunks(self.tests_per_file).enumerate().map(file).collect()
    }

    fn source(&self) -> Source {
        let definitions = self.methods.iter().enumerate().map(|(number, method)| {
            let store = if method.kind == Kind::LeaksState { "$total = " } else { "" };
            format!("  def m{number}(net, tax)\n    {store}[net + tax, {}]\n  end\n", method.revision)
        });
        Source::new(SOURCE, format!("class Shop\n{}end\n", definitions.collect::<String>()))
    }
}
