# frozen_string_literal: true

module Mutagen
  class CLI
    # Annotations and the step summary under GitHub Actions.
    class GitHub
      def initialize(console)
        @console = console
      end

      def actions? = ENV.fetch("GITHUB_ACTIONS", nil) == "true"

      # The runner reads commands from both streams, so they stay out of output that a program will parse.
      def announce(report, format)
        annotations = actions? && format != "github" ? report.annotations : ""
        (format == "text" ? @console.result(annotations) : @console.note(annotations)) unless annotations.empty?
        summarize(report) if actions? || format == "github"
      end

      def summarize(report)
        path = ENV.fetch("GITHUB_STEP_SUMMARY", "")
        File.write(path, report.step_summary, mode: "ab") unless path.empty?
      rescue SystemCallError => e
        @console.warning("cannot write the step summary to #{path}: #{Error.reason(e)}")
      end
    end
  end
end
