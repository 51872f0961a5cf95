# frozen_string_literal: true

module Mutagen
  class Project
    # The files and lines that a command's arguments name.
    class Targets
      # Reports print `file:line:column`, so a pasted column is allowed.
      LINES = /\A(?<file>.+?):(?<from>\d{1,9})(?:-(?<to>\d{1,9})|:\d+)?\z/
      TEST_FOLDER = %r{(?:\A|/)(?:spec|test)s?/}

      # The block gives the project's test files.
      def initialize(project, arguments, &test_files)
        @project = project
        @test_files = test_files
        found = (arguments.empty? ? ["."] : arguments).map { |argument| resolve(argument) }
        tests, sources = found.partition { |pairs| tests?(pairs.map(&:first)) }
        @wanted = sources.flatten(1).group_by(&:first)
        @tests = tests.flatten(1).select { |file, _| known_tests.include?(file) }.group_by(&:first)
      end

      def paths = @paths ||= @project.distinct(@wanted.keys)

      # The test files that stand for the code that they reach, each with its lines, or nil for all.
      def tests = @tests.transform_values { |pairs| pairs.map(&:last).then { |ranges| ranges if ranges.all? } }

      def whole_project? = (@project.source_paths - paths).empty?

      # First and last lines by path, for the files that are not wanted whole.
      def lines = @wanted.transform_values { |pairs| pairs.map(&:last) }.select { |_, ranges| ranges.all? }

      private

      # A folder of tests has their helpers too.
      def tests?(files)
        files.all? { _1.match?(TEST_FOLDER) || _1.match?(TestFiles::TEST_FILE) } && (files & known_tests).any?
      end

      def known_tests = @known_tests ||= @test_files&.call || []

      # Pairs of a path and its lines, which are nil for all of them.
      def resolve(argument)
        parts = LINES.match(argument) unless File.exist?(@project.path(argument))
        return files(argument).map { |file| [file, nil] } unless parts

        from, to = parts.values_at(:from, :to).compact.map(&:to_i)
        files(parts[:file]).map { |file| [file, range(argument, file, from, to || from)] }
      end

      # A file that is named outright counts even if it is excluded.
      def files(name)
        relative = @project.relative(name)
        return included if relative == "."
        raise UsageError, "the target #{name} is outside the project, #{@project.root}" if relative.start_with?("/")
        return [relative] if File.file?(@project.path(relative))

        @project.matching(relative).tap { |found| raise UsageError, unmatched(name, relative) if found.empty? }
      end

      def included
        return @project.source_paths if @project.source_paths.any?

        patterns = @project.include_patterns.join(", ")
        raise UsageError, "no Ruby file in #{@project.root} matches `include` (#{patterns}). " \
                          "Run from the project's root, name a target, or set `include` and `exclude` in .mutagen.yml."
      end

      def unmatched(name, relative)
        namesake = @project.source_paths.find { |path| File.basename(path, ".rb") == File.basename(relative, ".rb") }
        advice = if namesake then " Did you mean #{namesake}?"
                 elsif name.match?(/\A[A-Z][\w:#.]*\z/) then " To select by class or method, use --only '#{name}'."
                 end
        "the target #{name} matches no Ruby file, or only excluded ones.#{advice}"
      end

      def range(argument, file, from, to)
        raise UsageError, "the target #{argument} needs lines from 1, lowest first" unless from.between?(1, to)

        count = Files.read(@project.path(file)).each_line.count
        raise UsageError, "the target #{argument} is past the end: #{file} has #{count} lines" if from > count

        [from, to]
      end
    end
  end
end
