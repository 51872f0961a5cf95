# frozen_string_literal: true

module Mutagen
  class Project
    # The change that `--since` or `--in-diff` names.
    class Diff
      def initialize(project, settings, console)
        @project = project
        @settings = settings
        @console = console
      end

      # The changed lines of those files, or nil if neither flag is given.
      def changes_in(paths)
        raise UsageError, "--since and --in-diff both name the changes; give one" if @settings.since && name
        return changes_since(paths) if @settings.since
        return unless name

        places = { sources: paths, prefix: @project.git.prefix, foreign: true }
        Core::ChangedLines.parse(name == "-" ? "standard input" : name, given_diff, JSON.generate(places))
      end

      private

      def name = @settings.in_diff

      # A pipe can be read only once.
      def given_diff
        @given_diff ||= (name == "-" ? @console.input.binmode.read : Files.read(name, "the diff")).tap do |diff|
          @console.warning("the diff is empty; check the command that made it") if diff.empty?
        end
      end

      def changes_since(paths)
        diff = @project.git.diff_since(@settings.since, [".rb"] | paths.map { |path| File.extname(path) })
        Core::ChangedLines.parse("git's diff", diff, JSON.generate(sources: paths, untracked: @project.git.untracked))
      end
    end
  end
end
