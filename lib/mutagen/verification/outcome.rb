# frozen_string_literal: true

module Mutagen
  class Verification
    # What a run of the suite's command showed from outside: its status, and the totals that it printed.
    class Outcome
      # RSpec's, and those of Minitest and Test::Unit. The first number counts the tests, and the others the failures.
      TOTALS = Regexp.union(/^(\d+) examples?, (\d+) failures?(?:.*?(\d+) errors? occurred)?/,
                            /^(\d+) (?:runs|tests), \d+ assertions, (\d+) failures, (\d+) errors/)
      STYLE = /\e\[[\d;]*m/

      attr_reader :output, :seconds, :bytes

      # `ending` is a Process::Status, or the words for a limit that it passed.
      def initialize(ending, output, seconds:, bytes:)
        @ending = ending
        @output = output.dup.force_encoding(Encoding::UTF_8).scrub.gsub(STYLE, "")
        @seconds = seconds
        @bytes = bytes
        @totals = @output.scan(TOTALS).map { |numbers| numbers.compact.map(&:to_i) }
      end

      def success? = !@ending.is_a?(String) && @ending.success? == true

      # Nil if it printed no totals.
      def tests = (@totals.sum(&:first) if @totals.any?)

      def failures = @totals.sum { |numbers| numbers.drop(1).sum }

      def ending
        return @ending if @ending.is_a?(String)

        @ending.exited? ? "exited with status #{@ending.exitstatus}" : "was ended by signal #{@ending.termsig}"
      end

      # How it fails where the unmutated run did not, or nil. Status 0 alone cannot show that the tests ran to the end.
      def worse_than(unmutated)
        return "the suite #{ending}" if @ending.is_a?(String)
        return "#{failures} of its #{tests} tests failed" if failures > unmutated.failures
        return "the suite #{ending} before its tests had finished" if unmutated.tests && !tests

        "the suite #{ending}" if unmutated.success? && !success?
      end
    end
  end
end
