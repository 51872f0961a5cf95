# frozen_string_literal: true

module Mutagen
  class CLI
    # Saves and prints reports.
    class Results
      def initialize(settings, console)
        @settings = settings
        @console = console
      end

      # Finds what would spoil the end of a long run before it starts.
      def check
        baseline { |path, json| Core.check_baseline(path, json) }
        return unless @settings.given?(:output)

        Files.check_writable(@settings.output)
        [@settings.output, @settings.html_output].each { |path| Outputs.check_replaceable(path) }
      end

      # Marks the survivors that the baseline accepts.
      def accept(report) = report.tap { baseline { |path, json| report.accept(path, json) } }

      # False if the JSON report could not go where it was meant to. It yields each path that it has written.
      def save(report, &written)
        keep(@settings.output, report.render("json", "{}"), &written)
          .tap { keep(@settings.html_output, report.render("html", "{}"), &written) }
      end

      # Saves and prints a finished report, and gives the exit status.
      def publish(report)
        written = save(accept(report)) { |path| @console.note("Wrote #{path}") }
        show(report)
        passed, message = report.gate
        notes = %w[short gitlab junit].include?(@settings.format) ? report.notes(render_options(terminal: false)) : ""
        @console.note(notes + message) unless %w[text markdown github].include?(@settings.format)
        return UsageError.new.status if !written && @settings.given?(:output)

        passed ? 0 : 1
      end

      def render_options(terminal: true)
        color = @settings.color.nil? ? terminal && @console.color? : @settings.color
        JSON.generate(color: color, actions: github.actions?)
      end

      private

      def github = @github ||= GitHub.new(@console)

      def show(report)
        @console.result(report.render(@settings.format, render_options))
        github.announce(report, @settings.format) if @settings.annotations
      end

      def baseline = @settings.baseline&.then { |path| yield path, Files.read(path, "the baseline") }

      # False if it could not go where it was meant to.
      def keep(path, content)
        ignore_results if File.absolute_path(path).start_with?("#{File.absolute_path(Settings::RESULTS)}/")
        Files.write(path, content)
        yield path if block_given?
        true
      rescue SystemCallError => e
        @console.warning("cannot write #{path}: #{Error.reason(e)}. #{keep_elsewhere(File.basename(path), content)}")
        false
      end

      def keep_elsewhere(name, content)
        require "tmpdir"
        path = File.join(@spare_folder ||= Dir.mktmpdir("mutagen-results-"), name)
        Files.write(path, content)
        "It is saved as #{path}."
      rescue SystemCallError, ArgumentError
        "The temporary folder cannot take it either."
      end

      def ignore_results
        path = File.join(Settings::RESULTS, ".gitignore")
        Files.write(path, "*\n") unless File.exist?(path)
      end
    end
  end
end
