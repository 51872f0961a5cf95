use super::mutant;
use crate::digest::Digest;
use crate::instrument::infection::{EFFECTIVE, EQUAL, FALSY, GREATER, Infection, LESS, OPAQUE, TRUTHY, Watched};
use crate::instrument::placer::MAX_MUTANTS_IN_SCOPE;
use crate::instrument::{Layout, Placement};
use crate::mutate::catalog::{Catalog, MutationSettings};
use crate::mutate::mutant::Mutant;
use crate::syntax::{Edit, Source};

fn source(code: &str) -> Source {
    Source::new("lib/a.rb", code)
}

fn swap(code: &str, from: &str, to: &str) -> Mutant {
    let start = code.find(from).unwrap();
    let edit = Edit { range: start..start + from.len(), text: to.into() };
    mutant(edit.clone(), Some(edit))
}

fn placement(code: &str, from: &str, to: &str) -> Placement {
    Layout::of(&source(code), [swap(code, from, to).edits()]).placements[0]
}

fn bare(code: &str) -> Layout {
    Layout::of(&source(code), [])
}

/// With the calls to the worker shortened.
fn readable(program: Vec<u8>) -> String {
    String::from_utf8(program).unwrap().replace("::MutagenWorker::", "").replace("::MutagenWorker.", "")
}

#[test]
fn mutants_at_one_place_share_a_probe_that_follows_the_units() {
    let code = "def a\n  b\nend\n";
    let layout = Layout::of(&source(code), [swap(code, "b", "c").edits(), swap(code, "b", "nil").edits()]);
    assert_eq!(
        layout.placements.iter().map(|at| (at.probe, at.branch)).collect::<Vec<_>>(),
        [(1, Some(1)), (1, Some(2))]
    );
    assert_eq!(layout.probes(), 2);
    assert_eq!(
        readable(layout.render(&source(code), 10)),
        "def a\n  ARMED[10] && hit(10); (unless ARMED[11] && hit(11) then b; \
         else case hit(11); when 1 then c; when 2 then nil; end; end)\nend\n"
    );
}

#[test]
fn awkward_edits_are_still_switched() {
    for (body, from, to) in [
        ("%w[one two]", "one", "x"),
        ("self", "self", "nil"),
        ("m = 1\nbinding", "m = 1\nbinding", "nil"),
        ("{ \"key\": 1 }", "key", "x"),
        ("<<~A\n  text\nA", "<<~A", "\"\""),
        ("<<~A + b\n  text #{c}\nA", "<<~A + b", "<<~A - b"),
        ("b\nrescue Error\nc", "b\nrescue Error\nc", "b"),
        ("if (m = b) then m end", "(m = b)", "true"),
        ("m = b\nc\nm", "m = b", "nil"),
        ("b { _1 + 1 }", "_1 + 1", "nil"),
        ("case b\nin [1] then 2\nend", "1", "0"),
        ("b if /x/ && c", "/x/ && c", "/x/ || c"),
        ("b(*, **) ||\n  c", "b(*, **) ||\n  c", "b(*, **) &&\n  c"),
        ("b\n  && c", "b\n  && c", "b\n  || c"),
    ] {
        let code = format!("def z(*, **)\n{body}\nend\n");
        assert_eq!(placement(&code, from, to).branch, Some(1), "{body}");
    }
}

#[test]
fn an_edit_that_cannot_be_switched_gets_the_nearest_probe_that_is_safe() {
    let own_probe = placement("def a\n  b(1,\n  __LINE__)\nend\n", "b(1,\n  __LINE__)", "c(1,\n  __LINE__)");
    assert_eq!((own_probe.branch, own_probe.probe, own_probe.at_load), (None, 1, false));
    let entry = placement("def a\n  m = 1 if b\n  binding\nend\n", "m = 1", "nil");
    assert_eq!((entry.branch, entry.probe, entry.unit), (None, 0, Some(0)));
    let load = placement("def a(b) = 1\nc\n", "(b)", "(*b)");
    assert_eq!((load.branch, load.unit, load.at_load), (None, None, true));
}

#[test]
fn an_edit_that_moves_a_later_line_number_matters_from_the_start() {
    let moved = placement("def a\n  b\n  c\nend\ndef d = __LINE__\n", "b\n  c", "nil");
    assert_eq!((moved.branch, moved.at_load), (None, true));
    assert!(
        placement("def a\n  b\n  c\nend\nclass_eval d, __FILE__, __LINE__ + 1\n", "b\n  c", "nil").branch.is_some()
    );
}

#[test]
fn the_rest_of_a_huge_table_is_spliced_and_shares_its_methods_probe() {
    let code = format!("def a = [{}]", "1,".repeat(MAX_MUTANTS_IN_SCOPE + 1));
    let edits = code.match_indices('1').map(|(start, _)| Edit { range: start..start + 1, text: "0".into() });
    let mutants: Vec<Mutant> = edits.map(|edit| mutant(edit.clone(), Some(edit))).collect();
    let placements = Layout::of(&source(&code), mutants.iter().map(Mutant::edits)).placements;
    let [.., switched, spliced] = placements[..] else { panic!("too few placements") };
    assert_eq!((switched.branch, spliced.branch, spliced.probe), (Some(1), None, 0));
}

#[test]
fn only_code_outside_methods_and_blocks_is_at_load() {
    for (code, at_load, unit) in [
        ("class A; B = 1; end", true, None),
        ("class A; scope :b, -> { 1 }; end", false, None),
        ("def a(b = 1) = 2", false, None),
        ("def a; def b = 1; end", false, Some(1)),
        ("def a = <<~B\n  #{1}\nB\n", false, Some(0)),
    ] {
        let placement = placement(code, "1", "0");
        assert_eq!((placement.at_load, placement.unit), (at_load, unit), "{code}");
    }
}

#[test]
fn infection_names_the_inputs_that_tell_a_mutant_from_the_original() {
    let seen = |watched, differs_on| Some(Infection { watched, differs_on });
    for (body, from, to, expected) in [
        ("x >= y", "x >= y", "x > y", seen(Watched::Comparison, EQUAL | OPAQUE)),
        ("x > y", "x > y", "x < y", seen(Watched::Comparison, LESS | GREATER | OPAQUE)),
        ("x == 1", "x == 1", "x != 1", seen(Watched::Comparison, LESS | EQUAL | GREATER | OPAQUE)),
        ("x * y", "x * y", "x / y", seen(Watched::Arithmetic, EFFECTIVE | OPAQUE)),
        ("z if x > y", "x > y", "true", seen(Watched::Condition, FALSY)),
        ("z unless (x)", "x", "false", seen(Watched::Condition, TRUTHY)),
        ("x % y", "x % y", "x * y", None),
        ("x > y", "x > y", "true", None),
        ("x + \"s\"", "x + \"s\"", "x - \"s\"", None),
        ("x > y; binding", "x > y", "x < y", None),
    ] {
        assert_eq!(placement(&format!("def a\n{body}\nend"), from, to).infection, expected, "{body} to {to}");
    }
}

#[test]
fn editing_a_body_changes_only_that_units_digest() {
    let before = bare("class A\n  def a(x = 1)\n    1\n  end\n  def self.b = <<~B\n  b\n  B\n  def a; end\nend\n");
    let after = bare("class A\n  def a(x = 1)\n    2\n\n  end\n  def self.b = <<~B\n  c\n  B\n  def a; end\nend\n");
    assert_eq!(before.skeleton, after.skeleton);
    assert_eq!(before.units.iter().map(|unit| &unit.name).collect::<Vec<_>>(), ["A#a", "A.b", "A#a"]);
    assert_ne!(before.units[0].key, before.units[2].key);
    let unchanged =
        before.units.iter().zip(&after.units).map(|(old, new)| (old.key == new.key, old.digest == new.digest));
    assert_eq!(unchanged.collect::<Vec<_>>(), [(true, false), (true, false), (true, true)]);
}

const ODDLY_OWNED_METHODS: &str = "\
def a = 1
module B
  C = Struct.new(:d) { def e = 2 }
  class_methods { def f = 3 }
  class ::G
    class << self
      def h = 4
    end
    def I.j = 5
  end
end
";

#[test]
fn a_unit_is_named_as_the_subject_of_its_mutants() {
    let settings = MutationSettings { operators: vec!["literal".into()], ..MutationSettings::default() };
    let mutants = Catalog::build(vec![source(ODDLY_OWNED_METHODS)], &settings).unwrap().files.remove(0).mutants;
    let subjects: Vec<String> = mutants.into_iter().map(|mutant| mutant.subject).collect();
    assert_eq!(subjects, ["Object#a", "B::C#e", "B.f", "G.h", "I.j"]);
    assert_eq!(bare(ODDLY_OWNED_METHODS).units.into_iter().map(|unit| unit.name).collect::<Vec<_>>(), subjects);
}

#[test]
fn keys_and_digests_are_those_that_stored_caches_hold() {
    let layout = bare(ODDLY_OWNED_METHODS);
    assert_eq!(layout.skeleton.to_string(), "41b0dd7172d4de42");
    assert_eq!(
        layout.units.iter().map(|unit| format!("{} {}", unit.key, unit.digest)).collect::<Vec<_>>(),
        [
            "401e52129aa334a8 a868d6a86b7afa21",
            "e78c3f8df2acd4a3 57aa5b3bccfef049",
            "038d6546fe6286c5 475d790a980420eb",
            "3f861a61bce7c847 6af58f348ae04bff",
            "93b1ffb6ec49ed75 6ef79ea774b00d5e"
        ]
    );
}

#[test]
fn the_skeleton_and_digests_cover_signatures_and_line_values() {
    assert_ne!(bare("def a(x = 1) = x").skeleton, bare("def a(x = 2) = x").skeleton);
    assert_ne!(bare("def a\nend\nB = __LINE__").skeleton, bare("def a\n\nend\nB = __LINE__").skeleton);
    assert_ne!(bare("def a = __LINE__").units[0].digest, bare("\ndef a = __LINE__").units[0].digest);
}

#[test]
fn a_file_that_does_not_parse_is_all_skeleton() {
    let layout = bare("def a(");
    assert_eq!((layout.units.len(), layout.probes(), layout.skeleton), (0, 0, Digest::of("def a(")));
    assert_eq!(layout.render(&source("def a("), 0), b"def a(");
}

#[test]
fn a_splice_keeps_the_numbers_of_the_units_that_are_left() {
    let code = "def a\n  def b; end\nend\ndef c\n  loop { d }\nend\n";
    assert_eq!(
        readable(bare(code).splice(&source(code), &[&swap(code, "def b; end", "nil").edit], 10)),
        "def a\n  ARMED[10] && hit(10); nil\nend\ndef c\n  ARMED[12] && hit(12); loop { tick; d }\nend\n"
    );
}

#[test]
fn only_loops_that_may_never_end_tick() {
    let ticks = |code: &str| readable(bare(code).render(&source(code), 0)).contains("tick");
    for code in
        ["a while b", "loop.with_index {}", "(1..).lazy.map { a }", "1.upto(Float::INFINITY) { _1 }", "a { redo }"]
    {
        assert!(ticks(code), "{code}");
    }
    for code in ["a.each { b }", "(1..2).each {}", "for a in b do end"] {
        assert!(!ticks(code), "{code}");
    }
}

#[test]
fn writes_that_outlive_a_test_leak_state() {
    for code in [
        "def a = $b = 1",
        "def a = @@b += 1",
        "def self.a; @b, c = 1; end",
        "class << self; def a = @b << 1; end",
        "module M; extend self; def a = @b = 1; end",
        "module ClassMethods; def a = self.b = 1; end",
        "class_methods { def a = registry[:b] = 1 }",
        "class C; include Singleton; def a = @b.clear; end",
        "def a = ENV[\"B\"] = nil",
        "def a = Thread.current[:b] ||= 1",
        "def a = LIST.sort!",
        "def a = I18n.locale = :en",
        "def a = Money.config.rates.delete(1)",
        "def a = self.class.count += 1",
        "def a = Dir.chdir(b)",
        "def a; yield; ensure; @b = false; end",
        "def a; yield; ensure; stack.pop; end",
        "def a = 1\ndef b = $c = a",
        "def a = reset\ndef reset = $c = nil",
    ] {
        assert!(bare(code).units[0].leaks_state, "{code}");
    }
    assert!(placement("hook { each { $a = 2 }; 1 }", "1", "0").leaks_state);
    assert!(placement("def self.a = @b ||= 1", "1", "0").leaks_state);
}

#[test]
fn a_write_to_self_is_told_whatever_the_methods_name() {
    let writes = |code| bare(code).units[0].writes_to_self;
    assert!(["def a = @b = {}", "def a = @b << 1", "def a = self.b += 1"].into_iter().all(writes));
    assert!(!["def reset = @b + 1", "def initialize = @b = 1", "def a = @b ||= 1"].into_iter().any(writes));
}

#[test]
fn other_writes_leak_no_state() {
    for code in [
        "def a = @b = 1",
        "def a; @b = 1; ensure; file.close; end",
        "def self.a = @b ||= 1",
        "def a = self.b = 1",
        "def a = User.create!(b)",
        "def a = LIST.dup.push(1)",
        "def self.a(b) = b << LIST[0] == @c",
        "class << self; class C; def a = @b = 1; end; end",
    ] {
        assert!(!bare(code).units[0].leaks_state, "{code}");
    }
}
