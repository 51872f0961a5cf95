# frozen_string_literal: true

module Mutagen
  module Commands
    # Prints one mutant: from the saved report if it is there, or else from the code.
    class Show < Command
      def call
        wanted = one_argument("id") or raise UsageError, "name a mutant: `mutagen show ID`. Reports print the ids."
        report = results.saved_if_any
        id = report&.find(wanted)
        report = selector.find([id = wanted]).report unless id
        report = rejudge(report, ids: [id], show_output: true) if settings.rerun
        console.result(report.show(id, results.render_options))
        interrupted || 0
      end
    end
  end
end
