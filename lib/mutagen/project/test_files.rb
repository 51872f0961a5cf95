# frozen_string_literal: true

module Mutagen
  class Project
    # Finds the project's test files: by their names, as its own command lists them, and as `--tests` chooses them.
    class TestFiles
      TEST_FILE = %r{(?:_spec|_test|/test_(?!helper\.)[^/]*)\.rb\z}
      SUFFIXED = /_(?:spec|test)\.rb\z/
      DEFINES_TESTS = /^\s*(?:def test_|(?:test|it|should)[ (]["'])/
      NOT_TESTS = %r{\A(?:spec|test)/(?:dummy|fixtures)/}

      def initialize(project, patterns)
        @project = project
        @patterns = patterns
      end

      def all = @all ||= (named | listed | chosen).sort

      # A task's pattern may also match helpers.
      def listed
        @listed ||= (rails_choice || task.files).select { _1.match?(TEST_FILE) || defines_tests?(_1) }.sort
      end

      # Whether the project's command runs no others.
      def only_listed? = listed.any? && (!rails_choice.nil? || !(task.runs_more? || @project.rails?))

      # The other files of the task: those that it loads before its first test file, and the rest.
      def listed_helpers
        first = task.files.index { listed.include?(_1) }
        first ? [task.files.first(first), task.files.drop(first) - all] : [[], []]
      end

      def chosen
        @chosen ||= @patterns.flat_map do |pattern|
          matched = @project.matching(pattern)
          named = matched.grep(TEST_FILE)
          raise UsageError, "--tests: no test file matches #{pattern}" if matched.empty?

          named.empty? ? matched : named
        end.uniq.sort
      end

      # The Ruby files of spec/ and test/, but for those of an app there. Combustion keeps an engine's in `internal`.
      def with_helpers
        apps = Dir.glob("{spec,test}/internal/config", base: @project.root).map { _1.delete_suffix("config") }
        @project.test_paths.grep_v(NOT_TESTS).reject { |file| file.start_with?(*apps) }
      end

      def text(file) = Files.read(@project.path(file))

      private

      # Where tests are named *_test.rb, a test_*.rb is a helper, unless it defines tests.
      def named
        suffixed, prefixed = with_helpers.grep(TEST_FILE).partition { _1.match?(SUFFIXED) }
        prefixed.select! { defines_tests?(_1) } if prefixed.size < suffixed.size
        suffixed + prefixed
      end

      def task = @project.rake_task

      def defines_tests?(file) = text(file).match?(DEFINES_TESTS)

      def rails_choice
        return unless @project.rails? && ENV.key?("DEFAULT_TEST")

        found, excluded = ENV.values_at("DEFAULT_TEST", "DEFAULT_TEST_EXCLUDE").map { Dir[*_1, base: @project.root] }
        (found - excluded).grep_v(NOT_TESTS).sort
      end
    end
  end
end
