# frozen_string_literal: true

module Mutagen
  class Project
    # What a report records of how its run was asked for. `merge` compares it, so nothing here depends on the machine.
    class RunInfo
      def initialize(project, settings, targets, since)
        @project = project
        @settings = settings
        @targets = targets
        @since = since
      end

      # `by_tests` if changed tests have selected code.
      def to_h(mutation, by_tests: false)
        {
          settings: { **@settings.values_for(:merge), **mutation, project: @project.digest },
          narrowed: [*narrowed_mutants(by_tests), *only("the tests in", @settings.tests)],
          scope: scope, prefix: @project.git.prefix, matrix: @settings.matrix, gate: @settings.gate
        }
      end

      private

      def narrowed_mutants(by_tests = nil)
        changed = [*only("lines changed since", [*@since]), *("only lines changed by a diff" if @settings.in_diff)]
        [
          *changed.map { by_tests ? "#{_1}, and the code that its changed tests reach" : _1 },
          *only("the code reached by", @targets.tests.keys),
          *only("the lines", @targets.lines.flat_map { |path, all| all.map { "#{path}:#{_1.uniq.join("-")}" } }),
          *("only what earlier runs missed" if @settings.survivors),
          *only("subjects that match", @settings.only),
          *("no subjects that match #{@settings.skip.join(", ")}" if @settings.skip.any?)
        ]
      end

      def only(what, names) = names.empty? ? [] : ["only #{what} #{names.join(", ")}"]

      def scope
        return "mutants" if narrowed_mutants.any? || @settings.flagged?(:operators)

        @targets.whole_project? ? "project" : "files"
      end
    end
  end
end
