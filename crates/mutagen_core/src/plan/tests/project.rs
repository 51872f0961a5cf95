//! A made-up project. Each method has one mutant, so both go by the method's number.

use std::collections::{BTreeMap, HashSet};

use crate::cache::verdicts::{Cache, Found, Today};
use crate::digest::Digest;
use crate::model::codebase::Codebase;
use crate::mutate::catalog::{Catalog, MutationSettings};
use crate::plan::phases::Planner;
use crate::plan::settings::{Purpose, RunSettings};
use crate::protocol::task::Ending;
use crate::syntax::Source;

pub const ROOT: &str = "/shop";
/// The boot reads the first, and some tests the second.
pub const SETTINGS_FILE: &str = "file:settings.yml";
pub const RATES_FILE: &str = "file:rates.yml";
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
    /// It fails unless every test file is loaded.
    NeedsAllFiles,
    /// It finds what it should have written, and so passes, if another job runs it too.
    WritesAFile,
    /// It fails from that many runs in all processes, for that many.
    Down(u32, u32),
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
    pub reads_the_rates: bool,
}

#[derive(Clone, Debug)]
pub struct Project {
    pub methods: Vec<Method>,
    /// The mutants of only this many methods, the first, are judged.
    pub selected: usize,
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
    pub rates_revision: u32,
    pub boot_threads: Vec<String>,
    /// How the first tasks with a mutant end, whatever the mutant does.
    pub mishaps: Vec<Ending>,
    /// A server that every boot and test needs goes down after this many tasks with a mutant, for this many seconds.
    pub outage: Option<(u32, f64)>,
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
            "boot_timeout": 300.0, "ignore_failing": false, "matrix": false, "purpose": "run", "quick": false,
            "suite_files": [], "likely_files": [], "by_command": false,
        });
        Self {
            methods: kinds.iter().map(|&kind| Method { kind, ..Method::default() }).collect(),
            selected: kinds.len(),
            tests: tests.into_iter().collect(),
            settings: serde_json::from_value(settings).unwrap(),
            tests_per_file: 1,
            test_seconds: 0.001,
            last_hook: Vec::new(),
            jobs: 1,
            shuffled: false,
            data_revision: 0,
            rates_revision: 0,
            boot_threads: Vec::new(),
            mishaps: Vec::new(),
            outage: None,
            seed: 0,
        }
    }

    pub fn plain(methods: usize, tests: impl IntoIterator<Item = Test>) -> Self {
        Self::new(&vec![Kind::Plain; methods], tests)
    }

    pub fn open(&self, found: Found) -> Planner {
        let settings = MutationSettings { operators: vec!["arithmetic".to_owned()], ..MutationSettings::default() };
        let catalog = Catalog::build(vec![self.source()], &settings).unwrap();
        let mutants = catalog.files[0].mutants.iter().filter(|_| self.settings.purpose != Purpose::Trace);
        let selected: HashSet<String> = mutants.take(self.selected).map(|mutant| mutant.id.clone()).collect();
        assert_eq!(catalog.files[0].mutants.len(), self.methods.len());
        let tests = self.test_sources();
        let suite_files = tests.iter().map(|source| source.path.clone()).collect();
        let codebase = Codebase::new(&catalog, &selected, Vec::new(), tests);

        let today = Today { inputs: self.digests_of(found.input_names()), ..Today::default() };
        let kept = Cache::open(found, today, &codebase);
        Planner::new(RunSettings { suite_files, ..self.settings.clone() }, codebase, kept)
    }

    pub fn digests_of(&self, inputs: impl IntoIterator<Item = String>) -> BTreeMap<String, Digest> {
        let revision = |name: &str| if name == SETTINGS_FILE { self.data_revision } else { self.rates_revision };
        inputs.into_iter().map(|name| (name.clone(), Digest::of(revision(&name).to_le_bytes()))).collect()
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
