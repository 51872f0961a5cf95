//! The steps of the features in tests/features/catalog, which call the catalog as the gem does.

use std::collections::{BTreeSet, HashSet};

use cucumber::gherkin::Step;
use cucumber::{World, given, then, when};
use mutagen_core::mutate::catalog::{Catalog, MutatedFile, MutationSettings, SettingsError};
use mutagen_core::mutate::mutant::Mutant;
use mutagen_core::syntax::Source;

const FEATURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/features/catalog");

#[derive(Debug, Default, World)]
struct Project {
    settings: MutationSettings,
    result: Option<Result<Catalog, SettingsError>>,
    noted_ids: Vec<String>,
}

impl Project {
    fn catalog(&self) -> &Catalog {
        self.result.as_ref().expect("a file was read").as_ref().expect("the settings are valid")
    }

    fn file(&self) -> &MutatedFile {
        self.catalog().files.first().expect("the file parses")
    }

    /// `which` is "kept", "left out", or empty for all.
    fn mutants(&self, which: &str) -> impl Iterator<Item = &Mutant> {
        let left_out = (!which.is_empty()).then_some(which == "left out");
        self.file().mutants.iter().filter(move |it| left_out.is_none_or(|left_out| it.ignored.is_some() == left_out))
    }

    fn lines<'a>(&self, mutants: impl Iterator<Item = &'a Mutant>) -> String {
        let lines: BTreeSet<usize> = mutants.map(|mutant| self.file().source.line(mutant.edit.range.start)).collect();
        lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ")
    }
}

#[given(regex = r#"^the operators "(.*)"$"#)]
fn choose_operators(project: &mut Project, names: String) {
    project.settings.operators = names.split(',').map(String::from).collect();
}

#[given("a Rails app")]
fn use_rails(project: &mut Project) {
    project.settings.rails = true;
}

#[given(regex = r#"^the filter "(.*)" is off$"#)]
fn disable_filter(project: &mut Project, name: String) {
    project.settings.disabled_filters.push(name);
}

#[given(regex = r#"^skip_calls lists "(.*)"$"#)]
fn skip_call(project: &mut Project, entry: String) {
    project.settings.skip_calls.push(entry);
}

#[given(regex = r#"^skip_subjects lists "(.*)"$"#)]
fn skip_subject(project: &mut Project, entry: String) {
    project.settings.skip_subjects.push(entry);
}

#[when(regex = "^Mutagen reads `(.*)`$")]
fn read_line(project: &mut Project, code: String) {
    project.result = Some(Catalog::build(vec![Source::new("order.rb", code)], &project.settings));
}

#[when("Mutagen reads:")]
fn read_file(project: &mut Project, step: &Step) {
    read_line(project, step.docstring().expect("the step has code").trim_start_matches('\n').into());
}

#[when("I note the ids")]
fn note_ids(project: &mut Project) {
    project.noted_ids = project.mutants("").map(|mutant| mutant.id.clone()).collect();
}

#[then(regex = "^the mutants ?(kept|) are `(.*)`$")]
fn check_programs(project: &mut Project, which: String, expected: String) {
    let program = |mutant: &Mutant| String::from_utf8(mutant.edit.apply(&project.file().source.bytes)).unwrap();
    assert_eq!(project.mutants(&which).map(program).collect::<Vec<_>>().join(" ;; "), expected);
}

#[then("there are no mutants")]
fn check_no_mutants(project: &mut Project) {
    assert_eq!(project.mutants("").count(), 0);
}

#[then(regex = r#"^the mutants (kept|left out) are on lines "(.*)"$"#)]
fn check_lines(project: &mut Project, which: String, expected: String) {
    assert_eq!(project.lines(project.mutants(&which)), expected);
}

#[then(regex = r#"^each reason contains "(.*)"$"#)]
fn check_reasons(project: &mut Project, expected: String) {
    let reasons: Vec<&String> = project.mutants("").filter_map(|mutant| mutant.ignored.as_ref()).collect();
    assert!(!reasons.is_empty() && reasons.iter().all(|reason| reason.contains(&expected)), "{reasons:?}");
}

#[then(regex = r#"^the noted ids are on lines "(.*)"$"#)]
fn check_noted_ids(project: &mut Project, expected: String) {
    let with_id = |id: &String| project.mutants("").find(|mutant| mutant.id == *id).expect("the id is still there");
    assert_eq!(project.lines(project.noted_ids.iter().map(with_id)), expected);
}

#[then(regex = r"^there are (\d+) different ids$")]
fn check_distinct_ids(project: &mut Project, expected: usize) {
    assert_eq!(project.mutants("").map(|mutant| &mutant.id).collect::<HashSet<_>>().len(), expected);
}

#[then(regex = r#"^the subject is "(.*)"$"#)]
fn check_subject(project: &mut Project, expected: String) {
    assert_eq!(project.mutants("").map(|mutant| &mutant.subject).collect::<Vec<_>>(), [&expected]);
}

#[then(regex = r#"^it refuses, saying "(.*)"$"#)]
fn check_refusal(project: &mut Project, expected: String) {
    let message = project.result.take().expect("a file was read").expect_err("it should refuse").to_string();
    assert!(message.contains(&expected), "{message}");
}

#[then(regex = r#"^the file is reported as unparsed, with "(.*)"$"#)]
fn check_unparsed(project: &mut Project, expected: String) {
    let unparsed = &project.catalog().unparsed;
    assert!(unparsed[0].path == "order.rb" && unparsed[0].reason.contains(&expected), "{unparsed:?}");
}

fn main() {
    // `cargo test` hands its own filters and flags to every test program, so the command line is not read.
    let options = cucumber::cli::Opts::<_, _, _, cucumber::cli::Empty>::default();
    futures::executor::block_on(Project::cucumber().with_cli(options).fail_on_skipped().run_and_exit(FEATURES));
}
