# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Prints one mutant: from the saved report if it is there, or else from the code and the cache.
      class Show < Command
        ID_LENGTH = 12

        def call
          wanted = one_argument("id") or raise UsageError, "name a mutant: `mutagen show ID`. Reports print the ids."
          saved = saved_reports.latest
          id = saved&.find(wanted) || completed(wanted)
          console.result(report_on(id, saved).show(id, results.render_options))
          interrupted || 0
        end

        private

        def completed(start)
          ids = start.size < ID_LENGTH ? selector.everything.ids.select { _1.start_with?(start) } : []
          raise UsageError, "#{ids.size} mutants have ids that start with #{start}; give more of it" if ids.size > 1

          ids.first || start
        end

        def report_on(id, saved)
          return newer_than(saved, id) || saved if saved&.find(id) && !settings.rerun

          catalog = selector.find([id])
          return catalog.report unless catalog.pending? && (settings.rerun || File.file?(settings.cache_path))

          chosen = settings_from(saved, :rejudge, :rerun)
          settings.rerun ? rerun(catalog, id, saved, chosen) : suites(chosen).recall(catalog)
        end

        # A round of `mutagen watch` that is cut short leaves its verdicts in the cache alone.
        def newer_than(saved, id)
          return unless settings.report.nil? && saved_reports.older_than?(settings.cache_path)

          recalled = suites(settings_from(saved, :rejudge, :rerun)).recall(selector.again(saved, ids: [id]))
          status = recalled.verdicts.to_h.fetch(id, "Pending")
          recalled unless ["Pending", saved.verdicts.to_h[id]].include?(status)
        end

        def rerun(catalog, id, saved, chosen)
          if chosen.tests != settings.tests
            console.note("Using only the tests in #{chosen.tests.join(", ")}, as that run did. --tests names others.")
          end
          # The tests' output seldom ends its last line.
          suites(chosen).rerun(catalog, test_files: saved&.test_files_of(id) || []).tap { console.note("") }
        end
      end
    end
  end
end
