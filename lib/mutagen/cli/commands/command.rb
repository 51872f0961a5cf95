# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # What the commands share. Each defines `call`, which gives the exit status.
      class Command
        def initialize(flags:, arguments:, console:)
          @flags = flags
          @arguments = arguments
          @console = console
          @started = Processes.now
        end

        private

        attr_reader :flags, :arguments, :console

        def settings = @settings ||= Settings.load(flags)
        def project = @project ||= Project.new(settings)
        def selector = @selector ||= Project::Selector.new(project, settings, console, &method(:reach))
        def saved_reports = Project::SavedReports.new(settings)
        def results = @results ||= Results.new(settings, console)

        def suites(chosen = settings)
          @suites = Suites.new(project: project, settings: chosen, console: console, session: session)
        end

        # Only `watch` has one.
        def session = nil

        def judge(catalog, listener = nil)
          return catalog.report unless catalog.pending?

          suites.run(catalog, likely_files: selector.changed_tests, started: @started, listener: listener)
        end

        def reach(tests, boot:)
          reached = suites.reach(selector.nothing, tests, boot: boot, started: @started)
          signal ? raise(SignalException, signal) : reached
        end

        # The status of a command that a signal cut short, or nil.
        def interrupted = signal&.then { |name| 128 + Signal.list.fetch(name) }

        def signal = @suites&.signal

        # For commands that must not trade exactness for time, whatever the configuration says.
        def exact_settings = settings.with(quick: false, time_limit: nil)

        # The settings with those uses come from the saved report's run, unless they are given.
        def settings_from(saved, *uses)
          recorded = saved ? JSON.parse(saved.run_json, symbolize_names: true)[:settings] : {}
          names = uses.flat_map { |use| Settings.names_for(use) }.reject { |name| settings.given?(name) }
          exact_settings.with(**recorded.slice(*names))
        end

        def one_argument(what)
          raise UsageError, "expected one #{what}, got: #{arguments.join(" ")}" if arguments.size > 1

          arguments.first
        end

        # The report that the argument names, or the last run's.
        def named_report = one_argument("report")&.then { |path| saved_reports.load(path) } || saved_reports.latest!

        # For commands whose `--output` takes what they would print.
        def deliver
          Outputs.check_replaceable(flags[:output]) if flags.key?(:output)
          text = yield results.render_options(terminal: !flags.key?(:output))
          flags.key?(:output) ? Files.write!(flags[:output], text) : console.result(text)
        end
      end
    end
  end
end
