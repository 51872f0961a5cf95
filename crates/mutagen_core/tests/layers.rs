//! The source has no import cycle, and each layer of the core uses only those beneath it.

#[path = "layers/imports.rs"]
mod imports;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use imports::{Crate, Module};

/// Each top-level module, and those that it builds on. It may also use whatever they may.
const LAYERS: &[(&str, &[&str])] = &[
    ("digest", &[]),
    ("names", &[]),
    ("syntax", &["digest", "names"]),
    ("mutate", &["syntax"]),
    ("instrument", &["syntax"]),
    ("activation", &["mutate", "instrument"]),
    ("model", &["mutate", "instrument"]),
    ("protocol", &["model"]),
    ("cache", &["model", "syntax"]),
    ("plan", &["model", "protocol", "cache"]),
    ("report", &["model", "mutate"]),
];

fn may_use(layer: &str, other: &str) -> bool {
    let (_, beneath) = LAYERS.iter().find(|(name, _)| *name == layer).unwrap_or_else(|| panic!("LAYERS lacks {layer}"));
    layer == other || beneath.iter().any(|lower| may_use(lower, other))
}

fn forbidden_uses(source: &Crate) -> Vec<String> {
    let forbidden = |(from, to): &(Module, Module)| match (from.first(), to.first()) {
        (Some(layer), Some(other)) => !may_use(layer, other),
        _ => false,
    };
    source.uses().into_iter().filter(forbidden).map(|(from, to)| describe(&from, &to)).collect()
}

/// The uses that lie on a cycle. Within a folder, each file, each subfolder and the `mod.rs` is one node.
fn cyclic_uses(source: &Crate) -> Vec<String> {
    let uses = source.uses();
    let mut graph: BTreeMap<Node, BTreeSet<Node>> = BTreeMap::new();
    for (from, to) in uses.iter().map(|(from, to)| nodes(from, to)) {
        graph.entry(from).or_default().insert(to);
    }
    let leads_back = |(from, to): (Node, Node)| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![to]);
        while let Some(node) = pending.pop() {
            pending.extend(graph.get(&node).into_iter().flatten().filter(|next| seen.insert(**next)));
        }
        seen.contains(&from)
    };
    uses.iter().filter(|(from, to)| leads_back(nodes(from, to))).map(|(from, to)| describe(from, to)).collect()
}

/// A folder, and an entry in it. `None` is its `mod.rs`.
type Node<'a> = (&'a [String], Option<&'a String>);

/// Where the two modules lie in the deepest folder that holds both.
fn nodes<'a>(from: &'a Module, to: &'a Module) -> (Node<'a>, Node<'a>) {
    let depth = from.iter().zip(to).take_while(|(left, right)| left == right).count();
    ((&from[..depth], from.get(depth)), (&from[..depth], to.get(depth)))
}

fn describe(from: &Module, to: &Module) -> String {
    let name = |module: &Module| if module.is_empty() { "lib".into() } else { module.join("::") };
    format!("{} uses {}", name(from), name(to))
}

fn read(folder: &str) -> Crate {
    let source = Crate::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
    assert!(!source.uses().is_empty(), "found no imports in {folder}");
    source
}

fn assert_none(problems: &[String]) {
    assert!(problems.is_empty(), "\n{}\n", problems.join("\n"));
}

#[test]
fn the_core_has_no_import_cycle() {
    assert_none(&cyclic_uses(&read("src")));
}

#[test]
fn the_extension_has_no_import_cycle() {
    assert_none(&cyclic_uses(&read("../../ext/mutagen_ruby/src")));
}

#[test]
fn each_layer_uses_only_those_beneath_it() {
    assert_none(&forbidden_uses(&read("src")));
}

#[test]
fn a_cycle_is_found_however_it_is_spelled() {
    for back in [
        "use crate::a::x::X;",
        "use super::{z, x::{self as other}};",
        "use super::x::*;",
        "use super::Exported;",
        "use crate::a as up; fn f() -> up::x::X {}",
        "fn f() { println!(\"{}\", super::x::X); }",
        "#[cfg(test)] mod tests; use super::x::X;",
    ] {
        let parent = "mod x; mod y; mod z; pub use x::X as Exported;";
        let source =
            Crate::of(&[("a/mod.rs", parent), ("a/x.rs", "use super::y::Y;"), ("a/y.rs", back), ("a/z.rs", "")]);
        assert_eq!(cyclic_uses(&source), ["a::x uses a::y", "a::y uses a::x"], "{back}");
    }
}

#[test]
fn a_cycle_is_found_between_folders_and_through_a_parent() {
    let folders = [("a/x.rs", "use crate::b::B;"), ("b.rs", "use crate::a::y::Y;"), ("a/y.rs", ""), ("a/mod.rs", "")];
    assert_eq!(cyclic_uses(&Crate::of(&folders)), ["a::x uses b", "b uses a::y"]);

    for child in ["use super::A;", "use super::*;"] {
        let parent = [("a/mod.rs", "mod x; pub struct A(x::X);"), ("a/x.rs", child)];
        assert_eq!(cyclic_uses(&Crate::of(&parent)), ["a uses a::x", "a::x uses a"]);
    }
}

#[test]
fn tests_comments_strings_and_re_exports_make_no_cycle() {
    let source = Crate::of(&[
        ("a/mod.rs", "mod x; mod y; #[cfg(test)] mod tests; pub use x::X; pub use y::Y;"),
        ("a/x.rs", "use super::Y;"),
        ("a/y.rs", "// super::x::X\n const S: &str = \"super::x::X\"; #[cfg(test)] mod tests { use crate::a::x::X; }"),
        ("a/tests/mod.rs", "use super::x::X;"),
    ]);
    assert_none(&cyclic_uses(&source));
}

#[test]
fn a_use_of_a_higher_or_neighbouring_layer_is_found() {
    let source = Crate::of(&[
        ("plan.rs", "use crate::{cache::C, syntax::S};"),
        ("cache.rs", "use crate::plan::P;"),
        ("instrument.rs", "use crate::mutate::M;"),
        ("mutate.rs", ""),
        ("syntax.rs", ""),
    ]);
    assert_eq!(forbidden_uses(&source), ["cache uses plan", "instrument uses mutate"]);
}
