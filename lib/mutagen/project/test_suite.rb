# frozen_string_literal: true

module Mutagen
  class Project
    # Which framework runs the project's tests, and from which files.
    class TestSuite
      TEST_FILE = %r{(?:_spec|_test|/test_(?!helper\.)[^/]*)\.rb\z}
      SUFFIXED = /_(?:spec|test)\.rb\z/
      DEFINES_TESTS = /^\s*(?:def test_|(?:test|it|should)[ (]["'])/
      NOT_TESTS = %r{\A(?:spec|test)/(?:dummy|internal|fixtures)/}
      SYSTEM_FOLDERS = %w[spec/system/ test/system/].freeze

      def initialize(project, settings)
        @project = project
        @settings = settings
      end

      def framework = @framework ||= @settings.test_command ? "command" : @settings.test_runner || detect_framework

      # Every file that is named like a test, whether or not this run uses it.
      def known_files = @known_files ||= (usual_files | chosen_files).sort

      # Those of them that this run uses, as far as their names tell.
      def files
        return chosen_files if chosen_files.any?

        files_by_framework.fetch(framework, known_files).reject { |file| file.start_with?(*left_out_folders) }
      end

      # What a worker needs in order to load the suite. RSpec finds its own files unless some were chosen.
      def manifest
        {
          framework: framework, test_command: @settings.test_command, test_files: files_to_load&.map { absolute(_1) },
          left_out: left_out_folders.map { "#{absolute(_1)}/" }, require: hooks_file,
          known_tests: known_files.map { absolute(_1) },
          load_paths: %w[test spec lib].map { absolute(_1) }.select { File.directory?(_1) }
        }
      end

      # Sentences about tests that the project has and this run does not use.
      def notes
        return [] if framework == "command" || chosen_files.any?

        other = (rspec_files.any? && minitest_files.any? && !@settings.test_runner)
        [("System tests are left out; name them with --tests to include them." if system_tests?),
         ("Using #{framework}; the project has tests for both runners, so see --test-runner." if other)].compact
      end

      private

      def absolute(file) = @project.path(file)

      # Where tests are named *_test.rb, a test_*.rb is a helper, unless it defines tests.
      def usual_files
        suffixed, prefixed = @project.test_paths.grep(TEST_FILE).grep_v(NOT_TESTS).partition { _1.match?(SUFFIXED) }
        prefixed.select! { Files.read(absolute(_1)).match?(DEFINES_TESTS) } if prefixed.size < suffixed.size
        suffixed + prefixed
      end

      def chosen_files
        @chosen_files ||= @settings.tests.flat_map do |pattern|
          matched = @project.matching(pattern)
          named = matched.grep(TEST_FILE)
          raise UsageError, "--tests: no test file matches #{pattern}" if matched.empty?

          named.empty? ? matched : named
        end.uniq.sort
      end

      def files_to_load
        return chosen_files if chosen_files.any?
        return unless framework == "minitest"

        files.empty? ? raise(no_tests) : files
      end

      def left_out_folders = @project.rails? && chosen_files.empty? ? SYSTEM_FOLDERS : []

      def system_tests? = known_files.any? { |file| file.start_with?(*left_out_folders) }

      def candidates = chosen_files.any? ? chosen_files : known_files

      def rspec_files = files_by_framework.fetch("rspec", [])

      def minitest_files = files_by_framework.fetch("minitest", [])

      # Minitest's spec DSL uses RSpec's file names.
      def files_by_framework
        @files_by_framework ||= candidates.group_by do |file|
          rspec_like = file.end_with?("_spec.rb") || file.start_with?("spec/")
          rspec_like && !file.start_with?("test/") && !specs_use_minitest? ? "rspec" : "minitest"
        end
      end

      def specs_use_minitest?
        return @specs_use_minitest if defined?(@specs_use_minitest)

        texts = @project.test_paths.grep(%r{\Aspec/}).grep_v(NOT_TESTS).lazy.map { Files.read(absolute(_1)) }
        @specs_use_minitest = !File.exist?(absolute(".rspec")) && texts.none? { _1.match?(/\bRSpec\b/) } &&
                              texts.any? { _1.match?(%r{minitest/|\btest_helper\b}) }
      end

      def detect_framework
        return "rspec" if candidates.empty? && File.exist?(absolute(".rspec"))
        raise no_tests if candidates.empty?

        rspec_files.size >= minitest_files.size ? "rspec" : "minitest"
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
