//! Where each filter stops. The manual's examples show where it applies.

use mutagen_core::mutate::catalog::MutationSettings;

use crate::{applied, mutants, with_operators};

/// Each case is some code, and whether all of its mutants are left out or none is.
#[track_caller]
fn check(settings: &MutationSettings, cases: &[(&str, bool)]) {
    for (code, left_out) in cases {
        let mutants = mutants(code, settings);
        assert!(!mutants.is_empty(), "{code} has no mutants");
        for mutant in mutants {
            assert_eq!(mutant.ignored.is_some(), *left_out, "{code}: {mutant:?}");
        }
    }
}

/// Each case is some code, and the programs that its left-out mutants would be.
#[track_caller]
fn check_left_out(operators: &str, cases: &[(&str, &[&str])]) {
    for (code, expected) in cases {
        let mutants = mutants(code, &with_operators(operators));
        assert!(!mutants.is_empty(), "{code} has no mutants");
        let left_out = mutants.iter().filter(|mutant| mutant.ignored.is_some());
        assert_eq!(left_out.map(|mutant| applied(&mutant.edit, code)).collect::<Vec<_>>(), *expected, "{code}");
    }
}

#[test]
fn only_the_wording_of_an_error_is_left_out() {
    check(
        &with_operators("literal"),
        &[
            ("raise 'a'; fail A, 'b' + c; raise A.new(\"d #{e.join(', ')}\"); raise A, (f ? 'g' : 'h')", true),
            ("raise A, <<~B\n  c\nB\n", true),
            ("class A < StandardError; def initialize(msg = 'b') = super('c'); def message = 'd'; end", true),
            ("validates :a, format: { with: B, message: 'c' }", true),
            ("warn 'a'; errors.add(:b, 'c'); d.errors.add(:e, :f, message: 'g')", true),
            ("user.warn('a'); errors.add('b', :c); d.add(:e, 'f'); errors.add(:g, :h, count: 'i')", false),
            ("raise A.new(b, 'code'); raise A, t('key'); raise A.new(404); job.fail('b')", false),
            ("class A < B; def initialize = super('c'); def message = 'd'; end; notify(message: 'e')", false),
        ],
    );
    check_left_out(
        "literal,conditional,comparison",
        &[("def a; raise B, 'c' if d > e; f; end", &["def a; raise B, \"\" if d > e; f; end"])],
    );
}

#[test]
fn a_shortcut_counts_unless_the_rest_gives_the_same() {
    check_left_out(
        "conditional",
        &[
            ("a.empty? ? 0 : a.map(&:b).sum", &["false ? 0 : a.map(&:b).sum"]),
            ("a.empty? ? [] : (b ? a.uniq : a.sort)", &["false ? [] : (b ? a.uniq : a.sort)"]),
            ("a = a.to_s unless a.is_a?(String)", &["a = a.to_s unless false"]),
            ("!a.is_a?(Integer) ? Integer(a) : a", &["true ? Integer(a) : a"]),
            (
                "a.is_a?(String) ? a : (a.is_a?(Float) ? b(a) : a.to_s)",
                &["false ? a : (a.is_a?(Float) ? b(a) : a.to_s)"],
            ),
            ("a.is_a?(String) ? a : (a.is_a?(Comparable) ? b(a) : a.to_s)", &[]),
            ("def a; return 0 if b.empty?; b.sum / b.size; end", &[]),
            ("def a; return [] if b.empty?; notify; b.sort; end", &[]),
            ("def a; return [] if b.empty?; c = b.first.d; b.map { c }; end", &[]),
            ("def a; return [] if b.empty?; c.map(&:d); end", &[]),
            ("def a; raise C if b.empty?; b.sort; end", &[]),
            ("a.empty? ? 0 : a.sum(1)", &[]),
            ("a.is_a?(Float) ? a : a.to_i", &[]),
            ("a.is_a?(Money) ? a : Money.new(a)", &[]),
        ],
    );
}

#[test]
fn a_guard_counts_unless_what_it_skips_would_do_nothing() {
    check_left_out(
        "conditional",
        &[
            ("a.each(&:b) if !a.empty?; c", &["a.each(&:b) if true; c"]),
            ("a.delete(b) if a.key?(b); c", &["a.delete(b) if true; c"]),
            ("def a; b = +''; b << c if c != ''; b; end", &["def a; b = +''; b << c if true; b; end"]),
            ("(a[b] ||= []).concat(c) unless c.empty?; A.make!.b.concat(c) unless c.empty?; d", &[]),
            ("a.each(&:b) if a&.size&.>(0); c", &[]),
            ("a.each(&:b) if a.size > 0; c", &["a.each(&:b) if true; c"]),
            ("A.mkdir_p(b) unless File.exist?(b); c", &["A.mkdir_p(b) unless false; c"]),
            ("a.each(&:b) if a.size > 1; A.mkdir(b) unless File.exist?(b); c", &[]),
            ("def a; b = []; b << c unless c.empty?; b; end", &[]),
            ("def a; b.concat(c) unless c.empty?; end", &[]),
            ("a.concat(b) unless c.empty?; d", &[]),
            ("a.concat(b) unless b.empty? || c; d", &[]),
            ("a.delete(b) if a.key?(c); d", &[]),
            ("a.b = c if a.b != c; d", &[]),
        ],
    );
}

#[test]
fn a_boundary_counts_unless_both_sides_of_it_give_the_same() {
    check_left_out(
        "comparison",
        &[
            ("@a = b if b >= @a", &["@a = b if b > @a"]),
            ("a < 0 ? -a : a", &["a <= 0 ? -a : a"]),
            ("def a; return b if c > b; c; end", &["def a; return b if c >= b; c; end"]),
            ("def a; return b if c > b; d; c; end", &[]),
            ("a > 0 ? b / a : 0", &[]),
            ("a = 1 if a < 0", &[]),
            ("a > b ? a : c", &[]),
            ("if a > b then a = b; c end", &[]),
        ],
    );
}

#[test]
fn false_differs_from_nil_outside_a_predicate() {
    check_left_out(
        "conditional",
        &[
            ("def a?; if b then c else false end; end", &["def a?; if b then c  end; end"]),
            ("def a; if b then c else false end; end", &[]),
            ("a.find { if b then c elsif d then e else false end }", &["a.find { if b then c elsif d then e  end }"]),
            ("a.map { if b then c else false end }", &[]),
            ("a.find { c(d: if b then e else false end) }", &[]),
        ],
    );
}

#[test]
fn a_jump_counts_when_it_skips_something() {
    check(
        &with_operators("conditional"),
        &[
            ("a.each { b; next if c? }; def d; e; return unless f; end", true),
            ("a.each { next if b?; c }; a.each { break if b? }", false),
            ("def a; b.each { return if c? }; end; def d; return 1 if e?; end", false),
        ],
    );
}

#[test]
fn noisy_calls() {
    check(
        &with_operators("default"),
        &[
            ("Rails.logger&.debug { \"took #{a - b}\" } if slow? && verbose", true),
            ("def trace(a); @logger.info(a); LOG.error(a); end", true),
            ("logger.tagged('a') { b + 1 }", false),
            ("rows.add(:a, 'b')", false),
            ("raise Error if a > b", false),
            ("ActiveSupport::Deprecation.warn('a')", true),
            ("warn <<~A\n  b is deprecated\nA\n", true),
            ("warn t('disk_full')", false),
            ("autoload :A, File.join(b, 'a')", true),
            ("params.require('a')", false),
            ("T.let(a, T::Array[b('c')])", true),
            ("T.let(1, Integer)", false),
            ("a = b if RUBY_VERSION >= '3.2'", true),
            ("a = b unless defined?(::Rails) && defined?(I18n)", true),
            ("a = b if defined?(yield)", false),
            ("a = b if defined?(c.class::D)", false),
            ("a = b if Process.respond_to?(:fork)", true),
            ("a = b if c.respond_to?(:each)", false),
            ("VERSION = '1.2'.freeze", true),
            ("API_VERSION = '2'; VERSION = 3", false),
            ("agent = 'ruby ' + RUBY_VERSION", false),
        ],
    );
}

#[test]
fn only_memos_count_as_memoization() {
    check(
        &with_operators("assignment"),
        &[
            ("def a(b) = lock { @cache[b] ||= c(b) }", true),
            ("def a(b); @a ||= {}; @a[b] ||= c(b); end", true),
            ("def a = @a ||= []", false),
            ("def a = @a ||= nil", false),
            ("def a(b); b[:c] ||= d; end", false),
            ("def a; @b ||= c; d; end", false),
            ("def a = @a ||= b; def c = a[d]; def e=(f); @a = nil; end", true),
            ("attr_writer :a; def a = @a ||= b", false),
            ("def a = @a ||= b; def a=(c); @a = c; end", false),
            ("def a = @a ||= b; def c(d); a[d] = e; end", false),
            ("def a = @a ||= b; def c(d) = @a.delete(d)", false),
            ("def self.a = @a ||= new", false),
        ],
    );
}

#[test]
fn setting_nil_has_no_effect_only_on_a_new_variable() {
    check(
        &with_operators("statement"),
        &[
            ("def initialize; @a = nil; @b = false; end", true),
            ("def initialize; @a = @b = nil; end", true),
            ("def initialize; @a = 1; @b = @a = nil; end; def reset = @a = nil", false),
            ("def initialize; @a = nil; end; def a? = defined?(@a)", false),
        ],
    );
}

#[test]
fn a_freeze_counts_where_its_value_is_used() {
    check(
        &with_operators("statement"),
        &[("a.each { |b| b.freeze if c }", true), ("a.map { |b| b.freeze if c }", false)],
    );
    check_left_out(
        "statement",
        &[
            ("def parse; a = b; @c.freeze; end", &["def parse; a = b; nil; end"]),
            ("def c; a = b; @c.freeze; end; def d; e = f; e.freeze; end", &[]),
        ],
    );
    check(&with_operators("conditional"), &[("freeze unless frozen?; a", true), ("raise A if frozen?; b", false)]);
}

#[test]
fn a_repeat_counts_when_the_mutant_it_repeats_is_off() {
    let code = "def a?; b = c; d(b); end";
    check(&with_operators("statement"), &[(code, false)]);
    let ignored = mutants(code, &with_operators("default")).into_iter().filter(|mutant| mutant.ignored.is_some());
    assert_eq!(ignored.map(|mutant| mutant.description).collect::<Vec<_>>(), ["removed `d(b)`"]);
}

#[test]
fn a_condition_that_acts_is_no_stand_in_for_its_branch() {
    check(&with_operators("conditional"), &[("logger.warn(a) unless order.save", false)]);
    check(&with_operators("default"), &[("def a; notify if order.update(b); end", false)]);
}

#[test]
fn skip_calls_match_the_end_of_a_chain() {
    let skip_calls = ["track", "Rails.cache.*", "/^Stats\\./"].map(String::from).into();
    check(
        &MutationSettings { skip_calls, ..with_operators("literal") },
        &[
            ("a.track(1) { 2 }; ::Rails.cache&.write(3); Stats.a.b(4)", true),
            ("a(1).track; backtrack(2); cache.write(3)", false),
        ],
    );
}

#[test]
fn skip_subjects_match_classes_and_methods() {
    let skip_subjects = ["Legacy", "*#to_s", "Order#paid?"].map(String::from).into();
    check(
        &MutationSettings { skip_subjects, ..with_operators("literal") },
        &[
            ("module Legacy; A = 1; class B; def self.c = 2; end; end", true),
            ("class Order; def to_s = 1; def paid? = 2; end", true),
            ("class LegacyOrder; A = 1; end; class Order; def to_sym = 2; def paid = 3; end", false),
        ],
    );
}
