# frozen_string_literal: true

module Mutagen
  class Project
    # The change that `--since`, `--changed` or `--in-diff` names.
    class Diff
      def initialize(project, settings, console)
        @project = project
        @settings = settings
        @console = console
      end

      def since = @since ||= @settings.since || (@project.git.default_branch if @settings.changed)

      # The changed lines of those files, or nil if no such flag is given.
      def changes_in(paths)
        given = { "--since" => @settings.since, "--changed" => @settings.changed, "--in-diff" => name }
                .select { |_, value| value }
        raise UsageError, "#{given.keys.first(2).join(" and ")} both name the changes; give one" if given.size > 1
        return changes_since(paths) if since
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
        checkouts = Checkouts.new(@project, since, paths)
        checkouts.outside.each do |path|
          @console.warning("#{path} leads out of the repository, so --since cannot tell what changed there.")
        end
        untracked = checkouts.untracked
        changed = (checkouts.changed + untracked).grep_v(Inputs::Files::OURS) - @settings.own_files
        places = { sources: paths, untracked: untracked, changed: changed }
        Core::ChangedLines.parse("git's diff", checkouts.diff, JSON.generate(places))
      end
    end
  end
end
