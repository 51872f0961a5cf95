# frozen_string_literal: true

module Mutagen
  class Project
    # The tests that a command's targets name, or that its diff changes, as the core takes them: see `TestChoice` in
    # plan/settings.rs. One that has a `text` is of the file as it was before the diff.
    module NamedTests
      EVERY_LINE = [[1, 1 << 30]].freeze

      class << self
        # Takes first and last lines by path, or nil for a whole file.
        def in_targets(lines) = lines.map { |path, ranges| { path: path, lines: ranges || EVERY_LINE } }

        # `changes` are those of the test files. Beside changed sources, a new test or assertion is there for them, and
        # an integration test would bring in half the app. So there only what may weaken a test counts.
        def in_diff(changes, source_changes)
          beside_sources = source_changes.paths.any?
          changed = changed_code(source_changes)
          edits = JSON.parse(changes.edits).select { |path, _| File.exist?(path) || path.match?(TestFiles::TEST_FILE) }
          untracked = beside_sources ? [] : changes.paths - edits.keys
          edits.flat_map { |path, runs| in_file(path, runs, beside_sources, changed) } +
            in_targets(untracked.to_h { [_1, nil] })
        end

        # Takes a file's text before and after. All from the first line that differs to the last counts as changed.
        def in_edit(path, old, new)
          old, new = [old, new].map { _1.to_s.lines }
          head = old.zip(new).take_while { |was, is| was == is }.size
          tail = old.drop(head).reverse.zip(new.drop(head).reverse).take_while { |was, is| was == is }.size
          head < new.size - tail ? { path: path, lines: [[head + 1, new.size - tail]] } : { path: path, gaps: [head] }
        end

        private

        def changed_code(changes)
          edits = JSON.parse(changes.edits).transform_values { |runs| runs.map { _1["lines"] || ([_1["after"]] * 2) } }
          changes.paths.to_h { [_1, EVERY_LINE] }.merge(edits).select { |path, _| File.exist?(path) }
        end

        def in_file(path, runs, beside_sources, changed)
          lines = File.file?(path) ? Files.read(path).lines : []
          runs = runs.reject { |run| TestEdit.new(run, lines).cosmetic? }
          weakening = runs.select { |run| TestEdit.new(run, lines).weakening? }
          rewrites = weakening.select { |run| changed.any? && TestEdit.new(run, lines).rewrite? }
          [choice(path, (beside_sources ? weakening : runs) - rewrites),
           former(path, runs, weakening - rewrites, lines.dup),
           *rewritten(path, runs, rewrites, lines, changed)].compact
        end

        def rewritten(path, runs, rewrites, lines, changed)
          both = [choice(path, rewrites), former(path, runs, rewrites, lines.dup)].compact
          both.map { _1.merge(is_rewritten: true, changed_code: changed, removed: removed(rewrites)) }
        end

        def choice(path, runs)
          return if runs.empty?

          additions, deletions = runs.partition { _1["lines"] }
          { path: path, lines: additions.map { _1["lines"] }, gaps: deletions.map { _1["after"] },
            removed: removed(runs) }
        end

        def removed(runs) = runs.flat_map { _1["removed"] }.join("\n")

        # The file with those runs undone, and where the weakening ones were. One that only added leaves a blank line.
        def former(path, runs, weakening, lines)
          return if weakening.empty?

          shift = 0
          places = runs.filter_map do |run|
            was = run["was"].empty? ? [""] : run["was"]
            start = run["after"] + shift
            lines[start, run["added"]] = was.map { "#{_1}\n".b }
            shift += was.size - run["added"]
            [start + 1, start + was.size] if weakening.include?(run)
          end
          { path: path, lines: places, text: lines.map { _1.to_s.end_with?("\n") ? _1 : "#{_1}\n".b }.join }
        end
      end
    end
  end
end
