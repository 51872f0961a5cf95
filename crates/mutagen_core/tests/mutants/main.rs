//! The catalog, from source text to mutants.

mod filters;
mod fuzz;
mod hazards;
mod manual;
mod operators;
mod rails;
#[path = "../support/ruby.rs"]
mod ruby;
mod views;

use mutagen_core::mutate::catalog::{Catalog, MutationSettings};
use mutagen_core::mutate::mutant::Mutant;
use mutagen_core::syntax::{Edit, Source};

fn with_operators(names: &str) -> MutationSettings {
    MutationSettings { operators: names.split(',').map(String::from).collect(), ..Default::default() }
}

fn mutants(code: &str, settings: &MutationSettings) -> Vec<Mutant> {
    mutants_at("a.rb", code, settings)
}

fn mutants_at(path: &str, code: &str, settings: &MutationSettings) -> Vec<Mutant> {
    let mut catalog = Catalog::build(vec![Source::new(path, code)], settings).unwrap();
    assert_eq!(catalog.unparsed, [], "{code}");
    catalog.files.remove(0).mutants
}

fn applied(edit: &Edit, code: &str) -> String {
    String::from_utf8(edit.apply(code.as_bytes())).unwrap()
}
