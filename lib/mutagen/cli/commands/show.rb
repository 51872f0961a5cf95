# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Prints one mutant: from the saved report if it is there, or else from the code.
      class Show < Command
        def call
          wanted = one_argument("id") or raise UsageError, "name a mutant: `mutagen show ID`. Reports print the ids."
          saved = saved_reports.latest
          id = saved&.find(wanted) || wanted
          console.result(report_on(id, saved).show(id, results.render_options))
          interrupted || 0
        end

        private

        def report_on(id, saved)
          return saved if saved&.find(id) && !settings.rerun

          catalog = selector.find([id])
          return catalog.report unless settings.rerun && catalog.pending?

          # The tests' output seldom ends its last line.
          rejudge(catalog, saved, show_output: true).tap { console.note("") }
        end
      end
    end
  end
end
