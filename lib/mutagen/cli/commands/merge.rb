# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Joins the reports of shards, and applies the gate once.
      class Merge < Command
        # A folder of artifacts may hold other JSON. A damaged shard that this passes over is reported as missing.
        REPORT_MARK = /"schemaVersion"/

        def call
          raise UsageError, "name the shards' reports, or a folder that holds them" if arguments.empty?

          results.check
          report = Core::Report.merge(parts)
          report.gate = JSON.generate(gate_of(report))
          results.publish(report)
        end

        private

        def parts = arguments.flat_map { |path| File.directory?(path) ? reports_in(path) : load([path]) }

        def load(paths) = paths.map { |path| [path, saved_reports.load(path)] }

        # Beside the shards may lie the report of an earlier merge or run.
        def reports_in(folder)
          paths = Dir.glob("**/*.json", base: folder).sort.map { |name| File.join(folder, name) }
          found = load(paths.select { |path| report?(path) })
          raise UsageError, "there is no report in #{folder}" if found.empty?

          shards = found.select { |_, report| JSON.parse(report.run_json)["shard"] }
          shards.empty? ? found : shards
        end

        def report?(path)
          File.file?(path) && (File.basename(path).start_with?("shard") || Files.read(path).match?(REPORT_MARK))
        end

        # With no checkout, the shards know the project's gate. A minimum of 0 there only left the gate to the merge.
        def gate_of(report)
          saved = JSON.parse(report.run_json)["gate"]
          inherited = { fail_under: saved["failUnder"].nonzero?, score: saved["score"],
                        max_survivors: saved["maxSurvivors"] }.compact
          inherited.delete(:fail_under) if settings.given?(:max_survivors)
          settings.with(**inherited.reject { |name, _| settings.given?(name) }).gate
        end
      end
    end
  end
end
