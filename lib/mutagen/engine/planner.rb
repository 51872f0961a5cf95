# frozen_string_literal: true

module Mutagen
  class Engine
    # The core's planner (plan/mod.rs), spoken to in Ruby values.
    class Planner
      attr_reader :core

      def initialize(project, settings, catalog, suite:, cache:, verify:)
        @project = project
        @catalog = catalog
        sources = project.source_paths - suite.known_files
        stored, inputs = cache.open(sources | catalog.paths)
        options = options_for(settings, sources | catalog.paths).merge(verify: verify)
        @core = Core::Run.new(catalog, JSON.generate(options), read(sources - catalog.paths), read(suite.known_files),
                              stored, JSON.generate(inputs))
      end

      def status = parse(core.status)

      # Returns how many tests will be traced.
      def booted(journal, **boot) = unwrap(core.booted(journal, JSON.generate(boot)))

      # An order, "wait" or "done".
      def next_order(job) = parse(core.next_order(job)).then { |answer| answer.is_a?(Hash) ? answer[:order] : answer }

      def record(job, journal, ending, seconds) = core.record(job, journal, JSON.generate(ending), seconds)

      # Returns what workers need to know from the trace.
      def end_trace = unwrap(core.end_trace)

      # Returns the forecast.
      def start_judging(priming_journal) = parse(core.start_judging(priming_journal))

      def stats = parse(core.stats)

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

      def unwrap(json) = parse(json).then { |result| result.fetch(:Ok) { raise Complaint.about(result[:Err]) } }
    end
  end
end
