//! `Mutagen::Core::Report`: verdicts, and all that is made from them.

use std::cell::RefCell;

use magnus::{Error, Module, Object, RArray, RModule, RString, Ruby, TryConvert, function, method};
use mutagen_core::model::findings::Status;
use mutagen_core::report::{self, Baseline, Format};

use crate::boundary::{bytes, define_class, from_json, guard, internal_error, usage_error};

#[magnus::wrap(class = "Mutagen::Core::Report", free_immediately)]
pub struct Report(pub RefCell<report::Report>);

impl From<report::Report> for Report {
    fn from(report: report::Report) -> Self {
        Self(RefCell::new(report))
    }
}

impl Report {
    fn check_size(name: String, size: u64) -> Result<(), Error> {
        report::Report::check_size(&name, size).map_err(usage_error)
    }

    fn parse(name: String, json: RString) -> Result<Self, Error> {
        guard(|| report::Report::from_json(&name, &bytes(json)).map(Self::from).map_err(usage_error))
    }

    /// `parts` are pairs of a file's name and its report.
    fn merge(parts: RArray) -> Result<Self, Error> {
        guard(|| {
            let parts = parts.into_iter().map(<(String, &Self)>::try_convert);
            let parts = parts.map(|part| part.map(|(name, report)| (name, report.0.borrow().clone())));
            report::merge(parts.collect::<Result<_, _>>()?).map(Self::from).map_err(usage_error)
        })
    }

    fn render(&self, format: String, options: String) -> Result<String, Error> {
        guard(|| Ok(self.0.borrow().render(format.parse::<Format>().map_err(usage_error)?, &from_json(&options)?)))
    }

    fn listing(&self, diffs: bool, options: String) -> Result<String, Error> {
        guard(|| Ok(self.0.borrow().listing(diffs, &from_json(&options)?)))
    }

    fn show(&self, id: String, options: String) -> Result<String, Error> {
        guard(|| self.0.borrow().show(&id, &from_json(&options)?).map_err(usage_error))
    }

    fn notes(&self, options: String) -> Result<String, Error> {
        guard(|| Ok(self.0.borrow().notes(&from_json(&options)?)))
    }

    fn news(&self, options: String) -> Result<String, Error> {
        guard(|| Ok(self.0.borrow().news(&from_json(&options)?)))
    }

    fn totals(&self) -> String {
        self.0.borrow().totals()
    }

    fn among(&self, ids: Vec<String>) -> Self {
        self.0.borrow().among(&ids.iter().map(String::as_str).collect()).into()
    }

    /// Pairs of an id and a status.
    fn verdicts(&self) -> Vec<(String, String)> {
        self.0.borrow().entries().map(|it| (it.mutant.id.clone(), format!("{:?}", it.mutant.status))).collect()
    }

    fn annotations(&self) -> Result<String, Error> {
        guard(|| Ok(self.0.borrow().annotations()))
    }

    fn step_summary(&self) -> Result<String, Error> {
        guard(|| Ok(self.0.borrow().step_summary()))
    }

    /// Whether it passes, and a sentence that says why.
    fn gate(&self) -> Result<(bool, String), Error> {
        guard(|| Ok(self.0.borrow().gate())).map(|outcome| (outcome.passed, outcome.message))
    }

    fn set_gate(&self, gate: String) -> Result<(), Error> {
        from_json(&gate).map(|gate| self.0.borrow_mut().set_gate(gate))
    }

    fn mark_out_of_time(&self) {
        self.0.borrow_mut().mark_out_of_time();
    }

    fn add_suite(&self, second: &Self) {
        self.0.borrow_mut().add_suite(second.0.borrow().clone());
    }

    fn add_notice(&self, notice: String) {
        self.0.borrow_mut().mutagen.notices.push(notice);
    }

    fn is_partial(&self) -> bool {
        self.0.borrow().mutagen.partial
    }

    fn accept(&self, name: String, baseline: RString) -> Result<(), Error> {
        guard(|| load_baseline(&name, baseline).map(|baseline| self.0.borrow_mut().accept(&baseline)))
    }

    /// The new baseline, and a sentence that says what changed.
    fn baseline(&self, name: String, old: Option<RString>) -> Result<(String, String), Error> {
        guard(|| {
            let mut baseline = old.map(|json| load_baseline(&name, json)).transpose()?.unwrap_or_default();
            let change = baseline.update(&self.0.borrow());
            Ok((baseline.to_json(), change.to_string()))
        })
    }

    /// Whether the plain runs agree with these verdicts, and the text that lists any that do not.
    fn compare(&self, runs: String, options: String) -> Result<(bool, String), Error> {
        guard(|| Ok(self.0.borrow().compare(&from_json(&runs)?, &from_json(&options)?))).map(|it| (it.agreed, it.text))
    }

    /// The whole id of the mutant whose id starts so, if there is just one.
    fn find(&self, id: String) -> Option<String> {
        self.0.borrow().find(&id).ok().map(|entry| entry.mutant.id.clone())
    }

    /// Empty if the report lacks the mutant.
    fn test_files_of(&self, id: String) -> Vec<String> {
        let report = self.0.borrow();
        report.find(&id).iter().flat_map(|entry| report.test_files_of(entry.mutant)).map(String::from).collect()
    }

    fn judged_ids(&self) -> Vec<String> {
        let report = self.0.borrow();
        let judged = report.entries().filter(|it| !matches!(it.mutant.status, Status::Ignored | Status::Pending));
        judged.map(|entry| entry.mutant.id.clone()).collect()
    }

    fn missed_ids(&self) -> Vec<String> {
        self.0.borrow().entries().filter(|it| it.mutant.undetected()).map(|entry| entry.mutant.id.clone()).collect()
    }

    fn paths(&self) -> Vec<String> {
        self.0.borrow().files.keys().cloned().collect()
    }

    fn test_paths(&self) -> Vec<String> {
        self.0.borrow().test_files.keys().cloned().collect()
    }

    fn run_json(&self) -> Result<String, Error> {
        serde_json::to_string(&self.0.borrow().mutagen.run).map_err(internal_error)
    }
}

fn load_baseline(name: &str, json: RString) -> Result<Baseline, Error> {
    Baseline::from_json(name, &bytes(json)).map_err(usage_error)
}

fn check_baseline(name: String, json: RString) -> Result<(), Error> {
    guard(|| load_baseline(&name, json).map(drop))
}

pub fn define(ruby: &Ruby, core: RModule) -> Result<(), Error> {
    core.define_singleton_method("check_baseline", function!(check_baseline, 2))?;

    let report = define_class::<Report>(ruby, core, "Report")?;
    report.define_singleton_method("check_size", function!(Report::check_size, 2))?;
    report.define_singleton_method("parse", function!(Report::parse, 2))?;
    report.define_singleton_method("merge", function!(Report::merge, 1))?;
    report.define_method("render", method!(Report::render, 2))?;
    report.define_method("listing", method!(Report::listing, 2))?;
    report.define_method("show", method!(Report::show, 2))?;
    report.define_method("annotations", method!(Report::annotations, 0))?;
    report.define_method("step_summary", method!(Report::step_summary, 0))?;
    report.define_method("gate", method!(Report::gate, 0))?;
    report.define_method("gate=", method!(Report::set_gate, 1))?;
    report.define_method("accept", method!(Report::accept, 2))?;
    report.define_method("baseline", method!(Report::baseline, 2))?;
    report.define_method("compare", method!(Report::compare, 2))?;
    report.define_method("find", method!(Report::find, 1))?;
    report.define_method("news", method!(Report::news, 1))?;
    report.define_method("totals", method!(Report::totals, 0))?;
    report.define_method("among", method!(Report::among, 1))?;
    report.define_method("verdicts", method!(Report::verdicts, 0))?;
    report.define_method("notes", method!(Report::notes, 1))?;
    report.define_method("mark_out_of_time", method!(Report::mark_out_of_time, 0))?;
    report.define_method("add_suite", method!(Report::add_suite, 1))?;
    report.define_method("add_notice", method!(Report::add_notice, 1))?;
    report.define_method("partial?", method!(Report::is_partial, 0))?;
    report.define_method("test_files_of", method!(Report::test_files_of, 1))?;
    report.define_method("judged_ids", method!(Report::judged_ids, 0))?;
    report.define_method("missed_ids", method!(Report::missed_ids, 0))?;
    report.define_method("paths", method!(Report::paths, 0))?;
    report.define_method("test_paths", method!(Report::test_paths, 0))?;
    report.define_method("run_json", method!(Report::run_json, 0))
}
