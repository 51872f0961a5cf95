# frozen_string_literal: true

module Mutagen
  class Project
    # Joins what each suite found that the named tests reach: see `Reached` in plan/choose/named_tests.rs.
    module Reach
      class << self
        def nothing = { lines: {}, rewritten: {}, unknown: [] }

        # Takes the tests as they were, and as they are. A test is often rewritten only to follow a change, and one
        # integration test runs half the app. So such a test selects only what it has lost.
        def selected(before, today)
          was, is = [before, today].map { |suites| {}.merge(*suites.map { _1[:rewritten] }) }
          lost = was.flat_map { |file, tests| losses(tests, is.fetch(file, {})) }
          found = before + today
          { lines: union(found.map { _1[:lines] } + lost), unknown: found.flat_map { _1[:unknown] } }
        end

        private

        # Takes the reach of one file's tests, by name. One whose name has gone may be any that has a new name.
        def losses(before, today)
          renamed = union(today.except(*before.keys).values)
          before.map do |name, code|
            kept = today.fetch(name, renamed)
            code.to_h { |path, lines| [path, lines - kept.fetch(path, [])] }.select { |_, lines| lines.any? }
          end
        end

        def union(codes) = {}.merge(*codes) { |_, own, other| own | other }
      end
    end
  end
end
