# frozen_string_literal: true

module Mutagen
  class Project
    # What one run of changed lines does to a test file, as far as its text shows.
    class TestEdit
      # The name of a test or of a group.
      TITLE = /\A((?:RSpec\.)?(?:it|specify|example|scenario|test|should|describe|context|feature)[ (]+)
               (?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\A(def\ test_)\w+/xn
      # What follows one of these is of no concern to the tests that were there.
      NEW_PART = /\A(?:(?:RSpec\.)?(?:it|its|specify|example|scenario|test|should|describe|context|feature)\b|
                    class\ |def\ (?!setup\b))/xn
      SKIP_OR_STUB = /\b(?:skip|pending|omit|stubs?|stub_const|expects|receive\w*)\b|\A(?:return|next|=begin)\b|
                      \A(?:RSpec\.)?x(?:it|specify|example|scenario|describe|context|feature)\b/xn

      # Takes an `Edit` of selection/edits.rs, and today's lines of the file.
      def initialize(run, lines)
        @added = lines[run["after"], run["added"]].to_a.map(&:strip).grep_v(/\A(?:#|\z)/n)
        @removed = run["removed"].map(&:b)
      end

      # It only renames, or indents.
      def cosmetic? = @removed.any? && [@added, @removed].map { |code| code.map { _1.sub(TITLE, '\1\2') } }.uniq.one?

      def weakening? = @removed.any? || parts(@added).first.any?(SKIP_OR_STUB)

      # Each test that was there keeps as many lines, and gains no skip or stub.
      def rewrite?
        parts(@removed).zip(parts(@added)).all? do |was, is|
          is && is.size >= was.size && skips(is).all? { |word, count| count <= skips(was).fetch(word, 0) }
        end
      end

      private

      # The lines before any that starts a test, then those from each that does.
      def parts(code) = ["", *code].slice_before(NEW_PART).map { _1 - ["", "end"] }

      def skips(code) = code.flat_map { _1.scan(SKIP_OR_STUB) }.tally
    end
  end
end
