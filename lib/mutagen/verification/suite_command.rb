# frozen_string_literal: true

require "shellwords"

module Mutagen
  class Verification
    # The command with which the project itself runs its tests. Its paths are relative, so it serves in any copy.
    class SuiteCommand
      # `run` leaves out the tests that need a browser, as `bin/rails test` does.
      NO_BROWSER = %w[--exclude-pattern spec/system/**/*_spec.rb --tag ~js --tag ~type:system].freeze
      LOAD_FILES = "ARGV.shift(ARGV.size).each { |file| require File.expand_path(file) }"

      # For Process.spawn.
      attr_reader :words

      def initialize(project, settings)
        @project = project
        @line = settings.command || settings.test_command
        @suite = Project::TestSuite.new(project, settings)
        @name, @words = @line ? [@line, [@line]] : detect
        @suite.second_framework&.then { |other| add(SuiteCommand.new(project, settings.with(test_runner: other))) }
      end

      def given? = !@line.nil?

      def to_s = @name

      private

      # The second runs even if the first fails, so that the failures of both are counted.
      def add(second)
        return if given?

        @name = "#{@name}; #{second}"
        @words = ["#{words.shelljoin}; first=$?; #{second.words.shelljoin} && exit $first"]
      end

      def detect
        return executable("rspec-core", "rspec", rspec_arguments) if @suite.framework == "rspec"

        tasks = @suite.chosen? || rails_app? ? [] : @project.rake_task.names
        return executable("rake", "rake", tasks) if tasks.any?
        return ["bin/rails test", [RbConfig.ruby, "bin/rails", "test", *chosen_files]] if rails_app?

        bundled("ruby with the test files", loader)
      end

      def rails_app? = %w[bin/rails config/environment.rb].all? { |file| File.file?(@project.path(file)) }

      def chosen_files = @suite.chosen? ? @suite.files : []

      def rspec_arguments = @project.rails? && !@suite.chosen? ? NO_BROWSER : chosen_files

      # With this Ruby, whatever is on the PATH. RSpec looks for spec/ only if the program has its name.
      def executable(gem, name, arguments)
        bundled([name, *arguments.first(NO_BROWSER.size)].join(" "),
                ["-e", "load $0 = Gem.bin_path(#{gem.dump}, #{name.dump})", "--", *arguments])
      end

      def loader
        manifest = @suite.manifest
        code = [*manifest[:preludes], LOAD_FILES, *manifest[:postludes]].join("\n")
        [*manifest[:load_paths].map { "-I#{@project.relative(_1)}" }, "-e", code, "--", *@suite.files]
      end

      def bundled(name, arguments)
        return [name, [RbConfig.ruby, *arguments]] unless @project.gemfile

        ["bundle exec #{name}", [RbConfig.ruby, Gem.bin_path("bundler", "bundle"), "exec", RbConfig.ruby, *arguments]]
      end
    end
  end
end
