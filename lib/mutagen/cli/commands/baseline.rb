# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Writes the survivors of a report into the baseline.
      class Baseline < Command
        def call
          old = Files.read(path, "the baseline") if File.exist?(path)
          Core.check_baseline(path, old) if old
          report = current_report || judge(selector.select(arguments, judging: true))
          return interrupted if interrupted

          json, change = report.baseline(path, old)
          Files.write!(path, json)
          warn_of_gaps(report)
          console.result("#{change}\nReview and commit #{path}. From now on a run fails on any other survivor.")
          0
        end

        private

        def path = settings.baseline || Settings::BASELINE

        # The saved report serves unless the command asks for a run of its own, the code has moved on, or it is less
        # exact than the configuration asks.
        def current_report
          return named_report if arguments.first&.end_with?(".json")
          return saved_reports.latest! if settings.report
          return if arguments.any? || (flags.keys - %i[baseline config]).any?

          saved = saved_reports.latest
          saved if saved && exact_enough?(saved) && current?(saved)
        end

        # An earlier release's report lacks some of a Rails app's mutants.
        def current?(report)
          digest, edition = run_of(report).fetch("settings").values_at("project", "edition")
          digest == project.digest && (edition == Core::EDITION || !project.rails?) &&
            selector.again(report).changed_since(report).empty?
        end

        def warn_of_gaps(report)
          console.warning("that run judged only some mutants, so other survivors were not added.") unless whole?(report)
          console.warning("that run was quick, so the suite may kill some of its survivors.") if quick?(report)
        end

        def whole?(report)
          !report.partial? && run_of(report).values_at("scope", "sample", "shard") == ["project", nil, nil]
        end

        def exact_enough?(report) = settings.quick || !quick?(report)
        def quick?(report) = run_of(report).dig("settings", "quick")

        def run_of(report) = JSON.parse(report.run_json)
      end
    end
  end
end
