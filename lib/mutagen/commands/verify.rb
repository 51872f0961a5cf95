# frozen_string_literal: true

module Mutagen
  module Commands
    # Judges saved verdicts again the slow, plain way, and lists any that differ.
    class Verify < Command
      def call
        saved = named_report
        ids = saved.judged_ids
        if ids.empty?
          console.result("The report has no verdicts to verify.")
          return 0
        end

        # `sampling` in the configuration has already thinned the report.
        fresh = rejudge(saved, ids: ids, sample: flags[:sample], seed: settings.seed)
        agreed, text = saved.compare(fresh, results.render_options)
        console.result(text)
        interrupted || (agreed ? 0 : 1)
      end
    end
  end
end
