# frozen_string_literal: true

module Mutagen
  class Project
    # The tests that a command's targets name, or that its diff changes, as the core takes them: see `TestChoice` in
    # plan/settings.rs.
    module NamedTests
      EVERY_LINE = [[1, 1 << 30]].freeze
      # The name of a test or of a group.
      TITLE = /\A((?:RSpec\.)?(?:it|specify|example|scenario|test|should|describe|context|feature)[ (]+)
               (?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|\A(def\ test_)\w+/xn

      class << self
        # Takes first and last lines by path, or nil for a whole file.
        def in_targets(lines) = lines.map { |path, ranges| { path: path, lines: ranges || EVERY_LINE } }

        # `changes` are those of the test files. Beside changed sources, a new test or assertion is there for them, and
        # an integration test would bring in half the app. So only what a test has lost counts, and for its own subject.
        def in_diff(changes, beside_sources:)
          edits = JSON.parse(changes.edits).select { |path, _| File.exist?(path) || path.match?(TestFiles::TEST_FILE) }
          edits.each { |path, runs| runs.reject! { (beside_sources && _1["removed"].empty?) || cosmetic?(path, _1) } }
          untracked = beside_sources ? [] : changes.paths - edits.keys
          edits.filter_map { |path, runs| choice(path, runs, beside_sources) } +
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

        # It only renames, or indents.
        def cosmetic?(path, run)
          first, last = run["lines"]
          return false unless first && run["removed"].any? && File.file?(path)

          added = Files.read(path).lines[(first - 1)...last].to_a.map(&:strip).grep_v(/\A(?:#|\z)/n)
          [added, run["removed"]].map { |lines| lines.map { _1.b.sub(TITLE, '\1\2') } }.uniq.one?
        end

        def choice(path, runs, only_its_subject)
          return if runs.empty?

          additions, deletions = runs.partition { _1["lines"] }
          { path: path, lines: additions.map { _1["lines"] }, gaps: deletions.map { _1["after"] },
            removed: runs.flat_map { _1["removed"] }.join("\n"), only_its_subject: only_its_subject }
        end
      end
    end
  end
end
