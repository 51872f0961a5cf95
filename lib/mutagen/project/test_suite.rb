# frozen_string_literal: true

module Mutagen
  class Project
    # Which framework runs the project's tests, and from which files.
    class TestSuite
      SYSTEM_FOLDERS = %w[spec/system/ test/system/].freeze
      USES_TEST_UNIT = %r{^\s*(?:require[ (]+["']test[/-]unit["']|class .*< *(?:::)?Test::Unit::TestCase)}
      USES_MINITEST = %r{^\s*require[ (]+["'](?:minitest|maxitest|rails/test_help|active_support/test)|< *Mini[Tt]est::}
      USES_A_DATABASE = /^[^#\n]*(?:\bestablish_connection\b|\bCombustion\.initialize!)/
      # The helpers and this many test files show which of those two a project uses.
      SAMPLED = 20

      def initialize(project, settings)
        @project = project
        @settings = settings
        @found = TestFiles.new(project, settings.tests)
      end

      def framework = @framework ||= @settings.test_command ? "command" : @settings.test_runner || detect_framework

      # For a project with tests for RSpec and for another, unless the user has chosen one.
      def second_framework
        return if @settings.test_command || @settings.test_runner || rspec_files.empty? || class_files.empty?

        framework == "rspec" ? class_framework : "rspec"
      end

      # Those that the same command runs under the other framework.
      def sibling_files
        return [] unless second_framework || @settings.second_suite

        framework == "rspec" ? class_suite : rspec_files
      end

      # Whether the tests use Active Record, or boot an app, though the project is no Rails app.
      def database? = @found.with_helpers.any? { |file| @found.text(file).match?(USES_A_DATABASE) }

      # Every test file of the project's, whether or not this run uses it.
      def known_files = @found.all

      # Those of them that this run uses, as far as can be told without a boot.
      def files
        return @found.chosen if @found.chosen.any?

        own = { "rspec" => rspec_files, "command" => [] }.fetch(framework) { class_suite }
        (own.empty? ? known_files : own).reject { |file| file.start_with?(*left_out_folders) }
      end

      def text(file) = @found.text(file)

      # What a worker needs in order to load the suite. RSpec finds its own files unless some were chosen.
      def manifest
        {
          framework: framework, test_command: @settings.test_command, test_files: files_to_load&.map { absolute(_1) },
          left_out: left_out_folders.map { "#{absolute(_1)}/" }, require: hooks_file,
          known_tests: known_files.map { absolute(_1) }, load_paths: load_paths, former_tests: {},
          **code_around_tests
        }
      end

      # What a cache must know of how the project's own command puts the suite together. Nil if it has none.
      def recipe = ([task.load_paths, *code_around_tests.values, class_files - class_suite] if @found.listed.any?)

      # Sentences about tests that the project has and this run does not use.
      def notes
        return [] if chosen?

        [("The Rakefile did not load, so tests were found by their names: #{task.failure}" if task.failure),
         ("System tests are left out; name them with --tests to include them." if system_tests?)].compact
      end

      # Whether the user chose the tests, so that leaving others out needs no notice.
      def chosen? = framework == "command" || @found.chosen.any?

      private

      def absolute(file) = @project.path(file)

      def task = @project.rake_task

      def load_paths = (task.load_paths | %w[test spec lib]).map { absolute(_1) }.select { File.directory?(_1) }

      def code_around_tests
        before, after = @found.listed_helpers.map { |files| files.map { "require File.expand_path(#{_1.dump})" } }
        { preludes: task.preludes + before, postludes: after }
      end

      def files_to_load
        return @found.chosen if @found.chosen.any?
        return if %w[rspec command].include?(framework)

        files.empty? ? raise(no_tests) : files
      end

      def left_out_folders = @project.rails? && @found.chosen.empty? ? SYSTEM_FOLDERS : []

      def system_tests? = known_files.any? { |file| file.start_with?(*left_out_folders) }

      def candidates = @found.chosen.any? ? @found.chosen : known_files

      def rspec_files
        @rspec_files ||= begin
          files = candidates.grep(%r{\Aspec/|_spec\.rb\z}).grep_v(%r{\Atest/})
          files.any? && minitest_specs?(files) ? [] : files
        end
      end

      # Minitest's or Test::Unit's.
      def class_files = candidates - rspec_files

      def class_suite = @found.only_listed? ? class_files & @found.listed : class_files

      # Minitest's spec DSL uses RSpec's file names.
      def minitest_specs?(files)
        texts = @found.with_helpers.grep(%r{\Aspec/}).lazy.map { @found.text(_1) }
        !File.exist?(absolute(".rspec")) && texts.none?(/\bRSpec\b/) &&
          ((files & @found.listed).any? || texts.any?(%r{minitest/|\btest_helper\b}))
      end

      def detect_framework
        return "rspec" if candidates.empty? && File.exist?(absolute(".rspec"))
        raise no_tests if candidates.empty?

        rspec_files.size >= class_files.size ? "rspec" : class_framework
      end

      def class_framework = uses_test_unit? ? "test_unit" : "minitest"

      def uses_test_unit?
        texts = (class_files.first(SAMPLED) | @found.with_helpers.grep(/helper\.rb\z/)).map { @found.text(_1) }
        texts.any?(USES_TEST_UNIT) && (texts + task.preludes).none?(USES_MINITEST)
      end

      def no_tests
        ProjectError.new("found no test files (spec/**/*_spec.rb, test/**/*_test.rb or test/**/test_*.rb) " \
                         "in #{@project.root}.\nRun Mutagen in the project's root, name the files with --tests GLOB, " \
                         "or give another runner with --test-command.")
      end

      def hooks_file
        return unless @settings.require

        found = [@settings.require, "#{@settings.require}.rb"].map { absolute(_1) }.find { File.file?(_1) }
        found || raise(UsageError, "require: there is no file #{@settings.require}")
      end
    end
  end
end
