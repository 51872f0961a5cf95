# frozen_string_literal: true

module Mutagen
  class Project
    # The tests that a command's targets name, or that its diff changes, as the core takes them: see `TestChoice` in
    # plan/settings.rs. One that has a `text` is of the file as it was before the diff.
    module NamedTests
      EVERY_LINE = [[1, 1 << 30]].freeze
      # The name of a test or of a group.
      TITLE = /\A((?:RSpec\.)?(?:it|specify|example|scenario|test|should|describe|context|feature)[ (]+)
               (?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\A(def\ test_)\w+/xn
      # What follows one of these is of no concern to the tests that were there.
      NEW_PART = /\A(?:(?:RSpec\.)?(?:it|its|specify|example|scenario|test|should|describe|context|feature)\b|
                    class\ |def\ (?!setup\b))/xn
      SKIP_OR_STUB = /\b(?:skip|pending|omit|stubs?|stub_const|expects|receive\w*)\b|\A(?:return|next|=begin)\b/n

      class << self
        # Takes first and last lines by path, or nil for a whole file.
        def in_targets(lines) = lines.map { |path, ranges| { path: path, lines: ranges || EVERY_LINE } }

        # `changes` are those of the test files. Beside changed sources, a new test or assertion is there for them, and
        # an integration test would bring in half the app. So there only what may weaken a test counts.
        def in_diff(changes, beside_sources:)
          edits = JSON.parse(changes.edits).select { |path, _| File.exist?(path) || path.match?(TestFiles::TEST_FILE) }
          untracked = beside_sources ? [] : changes.paths - edits.keys
          edits.flat_map { |path, runs| in_file(path, runs, beside_sources) } + in_targets(untracked.to_h { [_1, nil] })
        end

        # Takes a file's text before and after. All from the first line that differs to the last counts as changed.
        def in_edit(path, old, new)
          old, new = [old, new].map { _1.to_s.lines }
          head = old.zip(new).take_while { |was, is| was == is }.size
          tail = old.drop(head).reverse.zip(new.drop(head).reverse).take_while { |was, is| was == is }.size
          head < new.size - tail ? { path: path, lines: [[head + 1, new.size - tail]] } : { path: path, gaps: [head] }
        end

        private

        def in_file(path, runs, beside_sources)
          lines = File.file?(path) ? Files.read(path).lines : []
          runs = runs.reject { |run| cosmetic?(run, lines) }
          weakening = runs.select { |run| run["removed"].any? || disarms?(run, lines) }
          [choice(path, beside_sources ? weakening : runs), former(path, runs, weakening, lines)].compact
        end

        def added_code(run, lines) = lines[run["after"], run["added"]].to_a.map(&:strip).grep_v(/\A(?:#|\z)/n)

        # It only renames, or indents.
        def cosmetic?(run, lines)
          run["removed"].any? &&
            [added_code(run, lines), run["removed"]].map { |code| code.map { _1.b.sub(TITLE, '\1\2') } }.uniq.one?
        end

        def disarms?(run, lines) = added_code(run, lines).take_while { !_1.match?(NEW_PART) }.any?(SKIP_OR_STUB)

        def choice(path, runs)
          return if runs.empty?

          additions, deletions = runs.partition { _1["lines"] }
          { path: path, lines: additions.map { _1["lines"] }, gaps: deletions.map { _1["after"] },
            removed: runs.flat_map { _1["removed"] }.join("\n") }
        end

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
