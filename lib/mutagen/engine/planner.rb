# frozen_string_literal: true

module Mutagen
  class Engine
    # The core's planner (plan/phases.rs), spoken to in Ruby values.
    class Planner
      attr_reader :core

      def initialize(project, settings, catalog, suite:, cache:, purpose:, likely_files: [], named_tests: [])
        @project = project
        @catalog = catalog
        sources = project.source_paths - suite.known_files
        stored, today, texts = cache.open(sources | catalog.paths)
        today[:keeps_settings] = %i[trace rerun reach].include?(purpose)
        options = options_for(settings, sources | catalog.paths)
                  .merge(purpose: purpose, suite_files: suite.files, likely_files: likely_files,
                         named_tests: named_tests)
        @core = Core::Planner.new(catalog, JSON.generate(options), read(sources - catalog.paths),
                                  suite.known_files.map { [_1, suite.text(_1)] }, stored, JSON.generate(today), texts)
      end

      def status = parse(core.status)

      # A command, "wait" or "done".
      def next(job)
        case parse(core.next(job))
        in { command: } then command
        in { cannot_judge: cause } then raise ErrorMessages.about(cause)
        in word then word
        end
      end

      def record(job, event, journal) = core.record(job, JSON.generate(event), journal)

      def stats = parse(core.stats)

      def situation(underway = []) = parse(core.situation(Processes.now, underway))

      def reached = JSON.parse(core.reached).transform_keys(&:to_sym)

      def report_on(ids) = core.report_on(@catalog, ids)

      def report(timings) = core.report(@catalog, JSON.generate(timings))

      private

      def read(paths) = paths.map { |path| [path, Files.read(@project.path(path))] }

      def options_for(settings, paths)
        real_paths = paths.to_h { |path| [path, File.realpath(@project.path(path))] }
        settings.values_for(:planner).merge(
          root: @project.root, linked: real_paths.reject { |path, real| real == @project.path(path) },
          coverage: settings.coverage != false, by_command: !settings.test_command.nil?
        )
      end

      def parse(json) = JSON.parse(json, symbolize_names: true)
    end
  end
end
