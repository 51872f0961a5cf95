//! The tables in docs/operators.md come from the code, and their examples are true.

use std::fs;

use mutagen_core::mutate::catalog::MutationSettings;
use mutagen_core::mutate::operators::Availability;
use mutagen_core::mutate::{filters, operators};

use crate::ruby::Ruby;
use crate::{applied, mutants_at, with_operators};

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/operators.md");

fn path_for(example: &str) -> &'static str {
    if example.contains("<%") { "a.html.erb" } else { "a_controller.rb" }
}

fn row(cells: &[&str], examples: &[(&str, &str)]) -> String {
    let examples: Vec<String> = examples.iter().map(|(code, mutant)| format!("`{code}` → `{mutant}`")).collect();
    let cells: Vec<String> = cells.iter().chain([&&*examples.join("<br>")]).map(|it| it.replace('|', "\\|")).collect();
    format!("| {} |\n", cells.join(" | "))
}

fn operator_table() -> String {
    let rows = operators::all().iter().map(|operator| {
        let on = match operator.availability {
            Availability::Default => "yes",
            Availability::DefaultInRails => "in Rails apps",
            Availability::OptIn => "no",
        };
        row(&[&format!("`{}`", operator.name), on, operator.summary], operator.examples)
    });
    format!("| Operator | On by default | Edits | Examples |\n|---|---|---|---|\n{}", rows.collect::<String>())
}

fn filter_table() -> String {
    let rows = filters::all().iter().map(|it| row(&[&format!("`{}`", it.name), it.summary], it.examples));
    format!("| Filter | Leaves out | Examples |\n|---|---|---|\n{}", rows.collect::<String>())
}

fn with_table(page: &str, name: &str, table: &str) -> String {
    let marker = format!("<!-- generated: {name} -->\n");
    let (before, rest) = page.split_once(&marker).expect("the page has a marker for each table");
    format!("{before}{marker}{table}{}", &rest[rest.find("<!-- end -->").expect("the table has an end marker")..])
}

#[test]
fn the_tables_are_up_to_date() {
    let page = fs::read_to_string(PAGE).unwrap();
    let current = with_table(&with_table(&page, "operators", &operator_table()), "filters", &filter_table());
    if std::env::var_os("MUTAGEN_UPDATE_DOCS").is_some() {
        fs::write(PAGE, current).unwrap();
    } else {
        assert!(page == current, "docs/operators.md is stale: run this test with MUTAGEN_UPDATE_DOCS=1");
    }
}

#[test]
fn each_operator_makes_its_examples() {
    let mut ruby = Ruby::compiling();
    for operator in operators::all() {
        assert!(!operator.examples.is_empty(), "{} has no example", operator.name);
        for (code, program) in operator.examples {
            let mutants = mutants_at(path_for(code), code, &with_operators(operator.name));
            let found = mutants.iter().find(|mutant| applied(&mutant.edit, code) == *program);
            assert_eq!(found.map(|mutant| &mutant.ignored), Some(&None), "{code} → {program}");
            ruby.judge(program.trim_start_matches("<%=").trim_end_matches("%>").as_bytes()).unwrap();
        }
    }
}

#[test]
fn each_filter_leaves_out_its_examples_until_it_is_switched_off() {
    for filter in filters::all() {
        assert!(!filter.examples.is_empty(), "{} has no example", filter.name);
        for (code, program) in filter.examples {
            let reason = |disabled_filters| {
                let mutants = mutants_at(
                    path_for(code),
                    code,
                    &MutationSettings { disabled_filters, rails: true, ..Default::default() },
                );
                mutants.into_iter().find(|mutant| applied(&mutant.edit, code) == *program).expect(program).ignored
            };
            assert!(reason(vec![]).is_some_and(|reason| reason.contains(filter.name)), "{code} → {program}");
            assert_eq!(reason(vec![filter.name.into()]), None, "{code} → {program}");
        }
    }
}
