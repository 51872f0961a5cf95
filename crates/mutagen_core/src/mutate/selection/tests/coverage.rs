use serde_json::{Value, json};

use super::*;

/// The counts are those that Ruby gives for `used(2, [])`.
const CODE: &str = "\
def used(a, list)
  case a
  when a + 1 then log(a)
  end
  list
    .first(a * 2).each { |item| log(item) }
end

def unused(a)
  log(a + 1,
      a - 1)
end
";

fn counts() -> Value {
    json!([1, 1, 0, null, 1, 0, null, null, 1, 0, null, null])
}

fn ages(source: f64, test: f64) -> Ages {
    Ages { root: "/app".into(), files: [("a.rb".into(), source), ("a_spec.rb".into(), test)].into() }
}

fn uncovered(result_set: Value, ages: &Ages) -> (Vec<String>, Vec<String>) {
    let catalog = catalog(&[("a.rb", CODE)]);
    let coverage = LineCoverage::parse(result_set.to_string().as_bytes()).unwrap();
    let found = coverage.uncovered(&catalog, &all_ids(&catalog), ages);
    (places(&catalog, &found.ids), found.warnings)
}

fn result_set(path: &str, entry: Value) -> Value {
    json!({ "RSpec": { "coverage": { path: entry }, "timestamp": 100 } })
}

#[test]
fn only_statements_that_never_ran_are_uncovered_their_later_lines_too() {
    let forms = [
        result_set("/app/a.rb", json!({ "lines": counts() })),
        result_set("/app/a.rb", counts()),
        result_set("/another/machine/a.rb", json!({ "lines": counts() })),
    ];
    for form in forms {
        assert_eq!(uncovered(form, &ages(100.5, 100.5)), (vec!["a.rb:10".into(), "a.rb:11".into()], vec![]));
    }
}

#[test]
fn a_line_that_any_command_ran_is_covered() {
    let mut both = result_set("/app/a.rb", counts());
    let other = json!([1, 0, 0, null, 0, 0, null, null, 1, 1, null, null]);
    both["Minitest"] = json!({ "coverage": { "/app/a.rb": { "lines": other } }, "timestamp": 100.25 });
    assert_eq!(uncovered(both, &ages(1.0, 1.0)), (vec![], vec![]));
}

#[test]
fn data_that_is_older_than_a_source_or_a_test_is_not_trusted() {
    for (ages, name) in [(ages(102.0, 1.0), "a.rb"), (ages(1.0, 102.0), "a_spec.rb")] {
        let (places, warnings) = uncovered(result_set("/app/a.rb", counts()), &ages);
        assert!(places.is_empty());
        assert!(warnings[0].starts_with(&format!("the SimpleCov data is older than {name},")), "{warnings:?}");
    }
}

#[test]
fn a_file_that_the_data_lacks_is_left_to_be_judged() {
    let (places, warnings) = uncovered(result_set("/app/nested/a.rb", counts()), &ages(1.0, 1.0));
    assert!(places.is_empty());
    assert_eq!(warnings, ["the SimpleCov data names none of these files, so it is not used."]);
}

#[test]
fn other_json_is_refused() {
    assert!(LineCoverage::parse(br#"{"result": {"line": 90}}"#).is_err());
}
