# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Selects mutants, has the engine judge them, then saves, prints and gates the report.
      class Run < Command
        def call
          results.check
          report = judge(selector.select(arguments, judging: true))
          status = undisturbed { results.publish(report) }
          interrupted || status
        end

        private

        # A second Ctrl-C, or the TERM that CI sends soon after its INT, must not lose the report.
        def undisturbed
          caught = nil
          previous = %w[INT TERM].to_h { |name| [name, trap(name) { |number| caught = 128 + number }] }
          yield.then { |status| caught || status }
        ensure
          previous&.each { |name, handler| trap(name, handler) }
        end
      end
    end
  end
end
