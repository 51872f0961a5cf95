# frozen_string_literal: true

module Mutagen
  class CLI
    # Listens to a run. It prints each survivor as it is known, on standard error, and ends the run for `--fail-fast`.
    class Announcer
      FAILING = %w[Survived NoCoverage RuntimeError].freeze

      def initialize(settings, results, console)
        @settings = settings
        @results = results
        @console = console
        @announced = {}
      end

      def stopped? = @stopped == true

      # Takes statuses by id. The block gives a report on some of those.
      def hear(verdicts)
        ids = verdicts.select { |id, status| worth_a_line?(id, status) }.keys
        return if ids.empty?

        report = @results.accept(yield(ids))
        @announced.update(verdicts.slice(*ids))
        lines = report.news(@results.render_options(terminal: false))
        @console.note(lines) unless lines.empty?
        @stopped = @settings.fail_fast && report.verdicts.any? { FAILING.include?(_1.last) } && !report.gate.first
        raise Engine::Stopped if @stopped
      end

      private

      # The suite's last hooks may yet kill a survivor.
      def worth_a_line?(id, status)
        return status != @announced[id] if @announced.key?(id)

        @settings.fail_fast ? FAILING.include?(status) : status == "Survived"
      end
    end
  end
end
