mod changed_lines;
mod coverage;
mod draw;

use super::*;
use crate::mutate::catalog::MutationSettings;
use crate::syntax::Source;

pub const ORDER: &str = "\
class Order
  def total
    price +
      tax
  end

  def self.find(id)
    id - offset
  end

  def weight
    mass * count # mutagen:disable
  end
end
";

/// Only the arithmetic operator, which makes one mutant of each operation.
pub fn catalog(files: &[(&str, &str)]) -> Catalog {
    catalog_with("arithmetic", files)
}

pub fn catalog_with(operator: &str, files: &[(&str, &str)]) -> Catalog {
    let sources = files.iter().map(|(path, text)| Source::new(*path, *text)).collect();
    let settings = MutationSettings { operators: vec![operator.into()], ..MutationSettings::default() };
    let catalog = Catalog::build(sources, &settings).unwrap();
    assert_eq!(catalog.unparsed, []);
    catalog
}

pub fn all_ids(catalog: &Catalog) -> HashSet<String> {
    Selection::default().apply(catalog, None).unwrap().ids
}

/// Where those mutants start, as `path:line`.
fn places(catalog: &Catalog, ids: &HashSet<String>) -> Vec<String> {
    let mut places = Vec::new();
    for MutatedFile { source, mutants } in &catalog.files {
        let chosen = mutants.iter().filter(|mutant| ids.contains(&mutant.id));
        places.extend(chosen.map(|mutant| format!("{}:{}", source.path, source.line(mutant.edit.range.start))));
    }
    places.dedup();
    places
}

fn select(catalog: &Catalog, selection: serde_json::Value) -> Selected {
    serde_json::from_value::<Selection>(selection).unwrap().apply(catalog, None).unwrap()
}

#[test]
fn line_targets_narrow_only_their_own_file() {
    let catalog = catalog(&[("a.rb", ORDER), ("b.rb", "x + y\n")]);
    let selected = select(&catalog, serde_json::json!({ "lines": { "a.rb": [[6, 8], [13, 14]] } }));
    assert_eq!(places(&catalog, &selected.ids), ["a.rb:8", "b.rb:1"]);
}

#[test]
fn a_mutant_is_on_every_line_that_it_replaces() {
    let catalog = catalog_with("conditional", &[("a.rb", "if a &&\n   b\n  c\nend\n")]);
    let on = |line: usize| select(&catalog, serde_json::json!({ "lines": { "a.rb": [[line, line]] } })).ids.len();
    assert_eq!([on(1), on(2), on(3)], [2, 2, 0]);
}

#[test]
fn subjects_are_chosen_by_any_only_and_no_skip() {
    let catalog = catalog(&[("a.rb", ORDER)]);
    let selected = select(&catalog, serde_json::json!({ "only": ["#", r"Order\.find"], "skip": ["weight$"] }));
    assert_eq!(places(&catalog, &selected.ids), ["a.rb:3", "a.rb:8"]);
    assert!(selected.warnings.is_empty());
}

#[test]
fn a_pattern_that_matches_no_subject_draws_a_warning() {
    let selected = select(&catalog(&[("a.rb", ORDER)]), serde_json::json!({ "only": ["Ordr"] }));
    assert!(selected.ids.is_empty());
    assert_eq!(selected.warnings, ["--only Ordr matches no subject. `mutagen list` shows them."]);
}

#[test]
fn a_broken_pattern_names_its_flag() {
    let selection = Selection { skip: vec!["Order#[".into()], ..Selection::default() };
    assert!(selection.apply(&Catalog::default(), None).unwrap_err().to_string().starts_with("--skip takes"));
}
