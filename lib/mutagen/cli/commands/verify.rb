# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Judges saved verdicts again the slow, plain way, and lists any that differ.
      class Verify < Command
        def call
          saved = named_report
          catalog = catalog_of(saved)
          unless catalog.pending?
            console.result("The report has no verdicts to verify.")
            return 0
          end

          fresh = engine_for(catalog, settings_from(saved, :rejudge)).verify
          agreed, text = saved.compare(fresh, results.render_options)
          console.result(text)
          interrupted || (agreed ? 0 : 1)
        end

        private

        # Only the flag samples here: `sampling` in the configuration has already thinned the report.
        def catalog_of(saved)
          catalog = selector.again(saved, ids: saved.judged_ids, sample: flags[:sample], seed: settings.seed)
          changed = catalog.changed_since(saved).first
          raise UsageError, "#{changed} has changed since the report was made. Run `mutagen run` again." if changed

          catalog
        end
      end
    end
  end
end
