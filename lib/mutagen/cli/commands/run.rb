# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Selects mutants, has the engine judge them, then saves, prints and gates the report.
      class Run < Command
        def call
          results.check
          catalog = selector.select(arguments, judging: true)
          status = undisturbed do
            report = judge(catalog, announcer = Announcer.new(settings, results, console))
            report.add_notice("--fail-fast stopped the run at its first survivor.") if announcer.stopped?
            @judged = true
            results.publish(report)
          end
          interrupted || status
        end

        private

        # A second Ctrl-C, or the TERM that CI sends soon after its INT, must not lose the report.
        def undisturbed
          previous = %w[INT TERM].to_h { |name| [name, trap(name) { |number| note_signal(number) }] }
          yield.then { |status| @caught || status }
        ensure
          previous&.each { |name, handler| trap(name, handler) }
        end

        # While tests run, the engine has the signals.
        def note_signal(number)
          raise SignalException, number unless @judged || @suites&.ran_tests?

          @caught = 128 + number
        end
      end
    end
  end
end
