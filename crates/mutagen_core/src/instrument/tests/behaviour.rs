//! Runs programs in real Ruby: instrumented against plain, and each mutant switched and spliced against its edit.
//!
//! `MUTAGEN_TEST_RUBY` names another Ruby, and `MUTAGEN_TEST_CASES` raises the number of generated programs.

use std::io::Write;
use std::process::{Command, Stdio};

use lib_ruby_parser::Node;
use serde_json::{Value, json};

use super::{generated, mutant};
use crate::instrument::Layout;
use crate::mutate::catalog::{Catalog, MutationSettings};
use crate::mutate::mutant::Mutant;
use crate::syntax::tree::Tree;
use crate::syntax::{Edit, heredocs::Heredocs};
use crate::syntax::{Source, in_parallel};

const FIRST_PROBE: u32 = 7;

fn constructs() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("constructs.txt").split("--- ").filter_map(|case| case.split_once('\n'))
}

#[test]
fn constructs_keep_their_meaning_at_the_top_of_a_file() {
    assert_faithful(constructs().map(|(name, code)| (name.to_owned(), code.to_owned())));
}

#[test]
fn constructs_keep_their_meaning_in_a_method_with_crlf_line_ends() {
    let in_method = |code: &str| format!("def run\n{code}end\nrun\n").replace('\n', "\r\n");
    let fitting = constructs().filter(|(_, code)| !code.starts_with('#') && !code.contains("class "));
    assert_faithful(fitting.map(|(name, code)| (name.to_owned(), in_method(code))));
}

#[test]
fn generated_programs_keep_their_meaning() {
    let count = std::env::var("MUTAGEN_TEST_CASES").map_or(10, |count| count.parse().unwrap());
    let programs = (0..).map(|seed| (format!("seed {seed}"), generated::program(seed)));
    let valid = programs.filter(|(_, code)| code.len() < 500 && Source::new("", code.as_str()).parse().is_ok());
    assert_faithful(valid.take(count));
}

fn assert_faithful(programs: impl Iterator<Item = (String, String)>) {
    let programs = in_parallel(programs, |(name, code)| forms(&name, &Source::new("program.rb", code)));
    let mut ruby = Command::new(std::env::var("MUTAGEN_TEST_RUBY").unwrap_or("ruby".into()))
        .args(["--disable-gems", concat!(env!("CARGO_MANIFEST_DIR"), "/src/instrument/tests/compare.rb")])
        .env_remove("RUBYOPT")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("these tests need Ruby");
    ruby.stdin.take().unwrap().write_all(&serde_json::to_vec(&programs).unwrap()).unwrap();
    let output = ruby.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.is_empty(), "{}", String::from_utf8_lossy(&output.stdout));
}

fn forms(name: &str, source: &Source) -> Value {
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    let mutants = [mutants_of_all_operators(source), mutants_of_every_node(source)].concat();
    let layout = Layout::of(source, mutants.iter().map(Mutant::edits));
    let switched = text(layout.render(source, FIRST_PROBE));
    assert_eq!(switched.lines().count(), source.text().lines().count(), "{name}");

    let forms = mutants.iter().zip(&layout.placements).map(|(mutant, placement)| {
        json!({
            "description": mutant.description,
            "probe": FIRST_PROBE + placement.probe,
            "branch": placement.branch,
            "edited": text(mutant.edit.apply(&source.bytes)),
            "spliced": text(layout.splice(source, &[&mutant.edit], FIRST_PROBE)),
        })
    });
    json!({
        "name": name,
        "plain": source.text(),
        "switched": switched,
        "probes": FIRST_PROBE + layout.probes(),
        "mutants": forms.collect::<Vec<_>>(),
    })
}

fn mutants_of_all_operators(source: &Source) -> Vec<Mutant> {
    let settings = MutationSettings { operators: vec!["all".into()], ..MutationSettings::default() };
    Catalog::build(vec![source.clone()], &settings).unwrap().files.remove(0).mutants
}

/// Asks for a switch wherever an operator ever might: each node is copied as it is, and replaced by `nil`.
fn mutants_of_every_node(source: &Source) -> Vec<Mutant> {
    let root = source.parse().unwrap().ast.unwrap();
    let tree = Tree::new(&root, &source.bytes);
    let heredocs = Heredocs::of(&tree);
    let loses_heredoc = |index| heredocs.trailing(&tree.subtree(index), &tree.range(index)).next().is_some();
    // `class << nil` would leave methods behind for the next program.
    let opens_nil = |node: &Node| matches!(node, Node::Self_(_));
    let edits = tree.nodes().flat_map(|(index, node)| {
        let edit = |text: &[u8]| Edit { range: tree.range(index), text: text.to_vec() };
        let removal = Some(edit(b"nil"))
            .filter(|removal| !loses_heredoc(index) && !opens_nil(node) && only_replaces(&tree, index, removal));
        [Some(edit(tree.text(node))), removal]
    });
    edits.flatten().map(|edit| mutant(edit.clone(), Some(edit))).collect()
}

/// Whether the edit leaves all around the node as it is, which operators promise.
fn only_replaces(tree: &Tree, index: usize, edit: &Edit) -> bool {
    let edited = Source::new("", edit.apply(tree.bytes));
    let Some(root) = edited.parse().ok().and_then(|parsed| parsed.ast) else { return false };
    let kind = |node: &Node| if matches!(node, Node::Lvar(_)) { "send" } else { node.str_type() };
    let expected = tree.nodes().filter_map(|(other, node)| match other {
        _ if other == index => Some("nil"),
        _ => (!tree.subtree(index).contains(&other)).then(|| kind(node)),
    });
    Tree::new(&root, &edited.bytes).nodes().map(|(_, node)| kind(node)).eq(expected)
}
