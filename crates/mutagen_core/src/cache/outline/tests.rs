use super::shared_by_tests;
use crate::digest::Digest;
use crate::syntax::Source;

fn shared(code: &str) -> Option<Digest> {
    shared_by_tests(&Source::new("spec/a_spec.rb", code))
}

#[test]
fn a_file_of_tests_alone_shares_nothing() {
    for code in [
        "",
        "# a comment\nrequire \"spec_helper\"\nrequire_relative \"../test_helper\"",
        "RSpec.describe(A) { let(:a) { 1 }; before { b }; def c; end }",
        "describe(A) { context(\"b\") { it { c }; it_behaves_like \"d\" } }",
        "describe(A) { [1, 2].each { |n| it(\"takes #{n}\") { a } } }",
        "module M; class ATest < Minitest::Test; def test_a = b; test(\"c\") { d }; end; end",
    ] {
        assert_eq!(shared(code), None, "{code}");
    }
}

#[test]
fn a_change_to_what_other_files_can_see_changes_the_digest() {
    for template in [
        "require \"X\"",
        "describe(A) { LIMIT = X }",
        "describe(A) { it { class B < X; end } }",
        "describe(A) { shared_examples(\"b\") { it { X } } }",
        "describe(A) { String.include X }",
        "describe(A) { load_all(X).each { it { b } } }",
        "class String; def test_a = X; end",
        "class ATest < Minitest::Test; def setup = X; end",
        "class ATest < ActiveSupport::TestCase; setup { X }; end",
        "class X < Minitest::Test; def setup = 1; end",
        "module X; describe(A) { B = 1 }; end",
        "TEXT = <<~A\n  X\nA\n",
        "def broken(X",
    ] {
        assert_ne!(shared(template), shared(&template.replace('X', "Y")), "{template}");
    }
    assert_ne!(shared("a -1"), shared("a - 1"));
}

#[test]
fn examples_and_comments_do_not_change_it() {
    assert_eq!(
        shared("class ATest < Minitest::Test\n  def setup\n    a\n  end\n  def test_a = 1\nend\n"),
        shared("# why\nclass ATest < Minitest::Test\n  def test_b = 2\n\n  def setup # how\n    a\n  end\nend\n"),
    );
}
