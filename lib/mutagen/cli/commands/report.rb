# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Renders a saved report. It gates nothing, so that a failed run's report can still be converted.
      class Report < Command
        def call
          report = named_report
          deliver { |options| report.render(settings.format, options) }
          GitHub.new(console).summarize(report) if settings.format == "github"
          0
        end

        private

        # Here `--output` is the rendering, not the report to read.
        def settings = @settings ||= Settings.load(flags.except(:output))
      end
    end
  end
end
