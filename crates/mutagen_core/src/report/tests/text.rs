use super::*;
use crate::mutate::catalog::UnparsedFile;
use Status::*;

const ORDER: &str = "\
class Order
  def total
    price + tax
  end

  def ship
    pack
    post
  end

  def refund
    pay(-1)
    close(2)
  end
end
";

fn order() -> Project {
    let mut project = Project::default();
    project.file("lib/order.rb", ORDER);
    let (totals, ships) = (project.test("Order totals", 4), project.test("Order ships", 9));
    let killed = project.edit("aaa", "Order#total", "price + tax", "nil", Killed);
    (killed.covered_by, killed.killed_by, killed.reason) = (vec![totals, ships], vec![totals], Some("got nil".into()));
    let survivor = project.edit("bbb", "Order#total", "+", "-", Survived);
    (survivor.covered_by, survivor.reaching_tests, survivor.tests_completed) = (vec![totals, ships], 7, 7);
    project.latest_mutant().operator = "arithmetic";
    let body = project.edit("ccc", "Order#ship", "pack\n    post", "nil", Survived);
    (body.covered_by, body.tests_completed) = (vec![ships], 1);
    project.latest_mutant().operator = "body";
    project.edit("ddd", "Order#ship", "post", "nil", RuntimeError).reason = Some("the worker vanished".into());
    project.edit("eee", "Order#refund", "-1", "0", NoCoverage);
    project.edit("fff", "Order#refund", "2", "0", NoCoverage);
    project
}

#[test]
fn the_report_leads_with_bodies_that_go_unnoticed_and_ends_with_the_gate() {
    let expected = "\
Survivors (2)

Order#ship  its whole body can go unnoticed
  lib/order.rb:7:5  replaced `pack` with `nil`  [body ccc]
    7 - pack
    8 - post
    7 + nil
    1 test ran and passed without this method's body.
    Assert on what it does or returns, in a test where that is not just `nil`.
    If no test could tell, the method may be redundant.
    Nearest tests:
      spec/a_spec.rb:9  Order ships

Order#total
  lib/order.rb:3:11  replaced `+` with `-`  [arithmetic bbb]
    3 - price + tax
    3 + price - tax
    7 tests ran and passed with the edit.
    Assert on an exact result that depends on this value, in a test where `tax` is not 0 or empty.
    If no test could tell, the `+` with its right side may be redundant.
    Nearest tests, of 7 that reach it:
      spec/a_spec.rb:4  Order totals
      spec/a_spec.rb:9  Order ships

Not covered: no test reaches this code (2)
  lib/order.rb:12-13  Order#refund  2 mutants

Errors: not judged, and counted against the score (1)
  lib/order.rb:8:5  replaced `post` with `nil`  [statement ddd]
    the worker vanished

 Score  Covered  Killed  Timeout  Survived  Uncovered  Errors  File
 16.7%    25.0%       1        0         2          2       1  lib/order.rb

6 mutants: 1 killed, 2 survived, 2 not covered, 1 in error
Mutation score: 16.7% (25.0% of covered code)
Failed: the score, 16.7%, is below the minimum of 80%.
";
    assert_eq!(order().report().render(Format::Text, &PLAIN), expected);
}

#[test]
fn a_statement_is_one_entry_and_so_is_a_method_that_is_missed_whole() {
    let mut project = Project::default();
    project.file("lib/a.rb", "def f\n  g(1,\n    2)\n  h { 3 + 4 }\nend\n\ndef e\n  5\n  6\nend\n");
    ["1", "2", "3", "4"].iter().for_each(|it| _ = project.edit(&format!("m{it}"), "A#f", it, "0", Survived));
    project.edit("m6", "A#e", "6", "0", Survived);
    project.edit("body", "A#e", "5\n  6", "nil", Survived);
    project.latest_mutant().operator = "body";
    let report = project.report();

    let text = report.render(Format::Text, &PLAIN);
    assert_eq!(text.lines().filter(|line| line.starts_with("  lib/a.rb:")).count(), 3, "{text}");
    assert_has(&text, "1 more edit in this statement:\n      lib/a.rb:3:5  replaced `2` with `0`  [statement m2]\n\n");
    assert_has(&text, "The tests miss 1 more edit in this method. Start with this one.\n\n");
    assert_has(&report.render(Format::Markdown, &PLAIN), "in this statement:\n- `lib/a.rb:4:11` replaced `4`");
    assert_eq!(report.annotations().matches("::warning").count(), 3);
    let short = report.render(Format::Short, &PLAIN);
    let starts: Vec<_> = short.lines().map(|line| line.split_once(". ").unwrap().0).collect();
    let expected = [
        "lib/a.rb:2:5: Survived: replaced `1` with `0` [m1], and 1 more edit here",
        "lib/a.rb:4:7: Survived: replaced `3` with `0` [m3], and 1 more edit here",
        "lib/a.rb:8:3: Survived: replaced `5` with `nil` [body], and 1 more edit here",
    ];
    assert_eq!(starts, expected);
}

#[test]
fn colour_picks_out_the_edit_within_its_line() {
    let text = order().report().render(Format::Text, &RenderOptions { color: true, ..PLAIN });
    assert_has(&text, "\x1b[32m+ price \x1b[0m\x1b[1;7;32m-\x1b[0m\x1b[32m tax\x1b[0m\n");
}

#[test]
fn all_that_qualifies_the_score_is_stated() {
    let mut project = order();
    project.catalog.unparsed.push(UnparsedFile { path: "lib/odd.rb".into(), reason: "syntax error at line 2".into() });
    project.findings.set_aside = vec![(project.test("Order flakes", 20), "it fails unmutated".into())];
    project.findings.notices = vec!["System tests were left out.".into()];
    let run = RunInfo {
        narrowed: vec!["only lines changed since main".into()],
        sample: Some(Sample { size: 6, population: 600, seed: 4 }),
        shard: Some(Shard { index: 2, total: 3 }),
        ..RunInfo::default()
    };
    let report = project.run(run, |_| true);
    for format in [Format::Text, Format::Markdown, Format::Html] {
        let output = report.render(format, &PLAIN);
        assert_has(&output, "The run was narrowed: only lines changed since main.");
        assert_has(&output, "A sample of 6 of 600 mutants, with seed 4.");
        assert_has(&output, "Shard 2/3.");
        assert_has(&output, "Could not parse `lib/odd.rb`: syntax error at line 2");
        assert_has(&output, "System tests were left out.");
        assert_has(&output, "Set aside `Order flakes` (spec/a");
        assert_has(&output, "95% interval: 3.0% to 56.2%");
    }
}

#[test]
fn a_score_just_short_of_100_is_not_shown_as_100() {
    let report = Project::with(&[vec![Killed; 2999], vec![Survived]].concat()).report();
    assert_has(&report.render(Format::Text, &PLAIN), "Mutation score: 99.9%");
}

#[test]
fn the_matrix_says_what_each_test_catches() {
    let text = order().run(RunInfo { matrix: true, ..RunInfo::default() }, |_| true).render(Format::Text, &PLAIN);
    assert_has(&text, "Tests that catch mutants (1)\n  spec/a_spec.rb:4  Order totals\n    catches 1 (1 alone): aaa\n");
    assert_has(&text, "Tests that catch none (1)\n  spec/a_spec.rb:9  Order ships  reaches 3 mutants\n");
}

#[test]
fn long_edits_and_long_lines_are_cut_around_the_change() {
    let mut project = Project::default();
    let body = "step\n".repeat(100);
    project.file("lib/a.rb", &format!("{body}[{0}x, {0}]\r\n", "é, ".repeat(10_000)));
    project.edit("tall", "main", body.trim_end(), "nil", Survived);
    project.edit("wide", "main", "x", "y", Survived);
    let text = project.report().render(Format::Text, &PLAIN);
    assert_has(&text, "6 - step\n        … 94 more lines\n    1 + nil\n");
    assert_has(&text, "é, y, é");
    assert!(text.len() < 3_000);
}

#[test]
fn swapped_and_removed_lines_are_shown_as_blocks() {
    let mut project = Project::default();
    project.file("lib/a.rb", "if a\n  b\nelse\n  c\nend\n");
    project.edit("swap", "main", "if a\n  b\nelse\n  c\nend", "if a\n  c\nelse\n  b\nend", Survived);
    project.edit("drop", "main", "else\n  c", "", Survived);
    let listing = project.report().listing(true, &PLAIN);
    assert_has(&listing, "`\n  2 -   b\n  3 - else\n  4 -   c\n  2 +   c\n  3 + else\n  4 +   b\n\n");
    assert_has(&listing, "`\n  3 - else\n  4 -   c\n\n");
}

#[test]
fn the_listing_has_a_line_a_mutant_and_diffs_on_request() {
    let mut project = Project::with(&[Pending, Pending]);
    project.latest_mutant().ignored = Some("logging".into());
    project.findings.judgements.clear();
    let report = project.report();
    let expected = "\
m0  lib/a.rb:1:1  A#f  statement: replaced `f(0)` with `nil`
m1  lib/a.rb:2:1  A#f  statement: replaced `f(1)` with `nil`  (ignored: logging)

1 mutant in 1 file; 1 ignored
";
    assert_eq!(report.listing(false, &PLAIN), expected);
    assert_has(&report.listing(true, &PLAIN), "with `nil`\n  1 - f(0)\n  1 + nil\n");
}

#[test]
fn one_mutant_is_shown_in_context_with_its_failure_and_tests() {
    let expected = "\
Killed in Order#total
lib/order.rb:3:5  replaced `price + tax` with `nil`  [statement aaa]

  1   class Order
  2     def total
  3 -     price + tax
  3 +     nil
  4     end
  5
  6     def ship

The tests fail with this edit, and pass without it.
  got nil

Killed by
  spec/a_spec.rb:4  Order totals

Tests that reach it, nearest first
  spec/a_spec.rb:4  Order totals
  spec/a_spec.rb:9  Order ships
";
    assert_eq!(order().report().show("aaa", &PLAIN).unwrap(), expected);
}

#[test]
fn verdicts_differ_only_where_the_plain_suite_could_tell_them_apart() {
    let saved = Project::with(&[Timeout, NoCoverage, Killed, RuntimeError]).report();
    let compared = |fails: &[bool], unfinished| {
        let failure = |(index, fails): (usize, &bool)| (format!("m{index}"), fails.then(|| "1 failed".to_owned()));
        let failures = fails.iter().enumerate().map(failure).collect();
        saved.compare(&PlainRuns { command: "rspec".into(), failures, unfinished }, &PLAIN)
    };

    let same = compared(&[true, false, true], 0);
    assert!(same.agreed);
    assert_eq!(same.text, "Checked 3 verdicts with `rspec` in copies of the project: all agree.\n");

    let different = compared(&[true, true, false, true], 0);
    assert!(!different.agreed);
    assert_has(&different.text, "  Saved: Not covered\n  Now:   Killed: 1 failed\n");
    assert_has(&different.text, "m2]\n  3 - f(2)\n  3 + nil\n  Saved: Killed\n  Now:   Survived: the suite passes\n");
    assert_has(&different.text, "3 differ.");

    assert!(!compared(&[true], 1).agreed);
}
