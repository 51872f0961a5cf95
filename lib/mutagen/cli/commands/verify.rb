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

          agreed, text = saved.compare(JSON.generate(plain_runs(saved, catalog)), results.render_options)
          console.result(text)
          interrupted || (agreed ? 0 : 1)
        end

        private

        def signal = @verification&.signal

        def plain_runs(saved, catalog)
          chosen = with_suites_of(saved, settings_from(saved, :rejudge))
          @verification = Verification.new(project: project, settings: chosen, catalog: catalog, console: console)
          failures = Engine::Progress.new(console).during("Verifying") { @verification.call(saved.missed_ids) }
          { command: @verification.command.to_s, failures: failures,
            unfinished: catalog.pending_ids.size - failures.size }
        end

        # The run may have left a second suite out.
        def with_suites_of(saved, chosen)
          suite = Project::TestSuite.new(project, chosen)
          is_left_out = suite.second_framework && (suite.sibling_files & saved.test_paths).empty?
          is_left_out ? chosen.with(test_runner: suite.framework) : chosen
        end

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
