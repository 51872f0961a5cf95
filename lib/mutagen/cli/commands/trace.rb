# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Brings the test map in the cache up to date, and judges nothing.
      class Trace < Command
        def call
          check
          report = suites(exact_settings).trace(selector.nothing)
          return interrupted if interrupted

          console.result(report.notes(results.render_options))
          # The engine has said why.
          raise UsageError, "no test map was saved in #{settings.cache_path}" unless File.size?(settings.cache_path)

          console.result("The test map is in #{settings.cache_path}.")
          0
        end

        private

        def check
          raise UsageError, "`mutagen trace` takes no arguments; --tests names test files" if arguments.any?
          unless settings.incremental
            raise UsageError, "the test map is kept in the cache, which `incremental: false` turns off"
          end

          Files.check_writable(settings.cache_path)
        end
      end
    end
  end
end
