# frozen_string_literal: true

module Mutagen
  # Says why a project cannot be judged, and what to do next.
  module ErrorMessages
    TESTS_SHOWN = 3
    LINES_SHOWN = 4
    OUTPUT_LINES_SHOWN = 10
    # Minitest's, which would leave no room for the values.
    DIFF_HEADER = /--- expected\n\+\+\+ actual\n@@.*\n/

    class << self
      # For a cause that the planner found.
      def about(cause)
        case cause
        in "no_tests"
          error("the test files define no tests.",
                "Check --tests and --test-runner; for another runner, such as Cucumber, use --test-command.")
        in "nothing_loaded"
          error("the test command passed without loading or running any of the project's source files.",
                "It must start Ruby with the RUBYOPT that it is given, and require them.")
        in { breakdown: reason } then error("the tests could not be run:", indent(reason), "Check that they run.")
        in { outage: [test, reason] }
          error("the suite stopped passing in mid-run. With no mutant, #{test} now fails:", indent(reason),
                "Check the services that it needs, and what a mutant may have left there or in a file. " \
                "The kills since it last passed were withdrawn. The cache has the other verdicts.")
        in { failing: tests } then failing(tests)
        end
      end

      # `plainly` is whether their files pass without Mutagen, if that is known.
      def with_advice(failing, plainly)
        advice = { false => "Fix the suite, or set", nil => "Check that they pass without Mutagen, or set",
                   true => "Their files pass in a plain run, so they fail only under Mutagen, or after other tests. " \
                           "Please report the first. Meanwhile, set" }.fetch(plainly)
        advice = "Raise boot_timeout, or set" if failing.message.include?("which is boot_timeout")
        error(failing.message, "#{advice} the failing tests aside with --ignore-failing.")
      end

      def suspect(name, place, why)
        plain("With no mutant, #{name} (#{place}) failed. It gets another chance.\n#{indent(why)}")
      end

      # The project's words must not drive the terminal, or read as a command to GitHub Actions.
      def plain(text) = text.gsub(/[^\n\t[:print:]]/, "").gsub("##[", "# #[")

      def boot_failed(reason, output)
        error("the project did not boot:", indent(reason, 8), *printed(output),
              "Check that its tests run without Mutagen.")
      end

      def plain_suite_failed(command, outcome, at_first: true)
        what = outcome.success? ? "ran no tests" : outcome.ending
        advice = "Name the project's test command with --command, or allow for failing tests with --ignore-failing."
        advice = "It passed at first, so the failures since prove nothing. Check what the tests need." unless at_first
        error("with no mutant, `#{command}` #{what} in a copy of the project.", *printed(outcome.output), advice)
      end

      def slot_failed(reason, jobs)
        advice = "If they use a fixed port or file, try --jobs 1, or vary it by TEST_ENV_NUMBER." if jobs > 1
        error("the suite's hooks failed:", indent(reason, 8), "Check that the tests run without Mutagen.", *advice)
      end

      private

      def printed(output)
        lines = output.lines(chomp: true).last(OUTPUT_LINES_SHOWN).map { |line| "  | #{line[0, 300]}" }
        lines.empty? ? [] : ["It printed:", *lines]
      end

      def failing(tests)
        shown = tests.first(TESTS_SHOWN).flat_map { |name, place, why| ["  #{name} (#{place})", indent(why, 4, 4)] }
        more = "  and #{tests.size - TESTS_SHOWN} more" if tests.size > TESTS_SHOWN
        subject = tests.size == 1 ? "a test fails" : "#{tests.size} tests fail"
        listed = error("#{subject} with no mutant:", *shown, *more)
        FailingTests.new(listed.message, tests.first(TESTS_SHOWN).map { |_, place| place.rpartition(":").first }.uniq)
      end

      # The start of the text, and its end, where a command's output gives the cause.
      def indent(text, most = LINES_SHOWN, depth = 2)
        lines = text.sub(DIFF_HEADER, "\n").lines(chomp: true).reject { |line| line.strip.empty? }
        lines = [*lines.first(most - 1), "... #{lines.last.strip}"] if lines.size > most
        lines.map { |line| "#{" " * depth}| #{line[0, 300]}" }.join("\n")
      end

      def error(*lines) = ProjectError.new(plain(lines.join("\n")))
    end
  end
end
