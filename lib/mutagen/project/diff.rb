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
        checkouts = Checkouts.new(@project, @settings.since, paths)
        checkouts.outside.each do |path|
          @console.warning("#{path} leads out of the repository, so --since cannot tell what changed there.")
        end
        Core::ChangedLines.parse("git's diff", checkouts.diff,
                                 JSON.generate(sources: paths, untracked: checkouts.untracked))
      end
    end
  end
end
