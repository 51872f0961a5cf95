//! Where each filter stops. The manual's examples show where it applies.

use mutagen_core::catalog::MutationSettings;

use crate::{mutants, with_operators};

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

#[test]
fn noisy_calls() {
    check(
        &with_operators("default"),
        &[
            ("Rails.logger&.debug { \"took #{a - b}\" } if slow? && verbose", true),
            ("def trace(a); @logger.info(a); LOG.error(a); end", true),
            ("logger.tagged('a') { b + 1 }", false),
            ("errors.add(:a, 'b')", false),
            ("raise Error, 'too late' if a > b", false),
            ("ActiveSupport::Deprecation.warn('a')", true),
            ("warn <<~A\n  b is deprecated\nA\n", true),
            ("warn 'disk full'", false),
            ("autoload :A, File.join(b, 'a')", true),
            ("params.require('a')", false),
            ("T.let(a, T::Array[b('c')])", true),
            ("T.let(1, Integer)", false),
            ("a = b if RUBY_VERSION >= '3.2'", true),
            ("a = b unless defined?(::Rails) && defined?(I18n)", true),
            ("a = b if defined?(yield)", false),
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
            ("def a = @a ||= []", false),
            ("def a(b); b[:c] ||= d; end", false),
            ("def a; @b ||= c; d; end", false),
        ],
    );
}

#[test]
fn setting_nil_has_no_effect_only_on_a_new_variable() {
    check(
        &with_operators("statement"),
        &[
            ("def initialize; @a = nil; @b = false; end", true),
            ("def initialize; super; @a = nil; end; def reset = @a = nil", false),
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
