# frozen_string_literal: true

module Mutagen
  class Project
    # Reads what the core needs to choose mutants, and only the sources that the choice can fall on.
    class Selector
      RESULT_SET = "coverage/.resultset.json"

      # The block finds the code that some tests reach: see Suites#reach.
      def initialize(project, settings, console, &reach)
        @reach = reach
        @project = project
        @settings = settings
        @console = console
        @diff = Diff.new(project, settings, console)
      end

      # The catalog for a command's targets and selection flags. With `judging`, it is one for the engine.
      def select(arguments, judging: false)
        targets = Targets.new(@project, arguments) { known_tests }
        catalog = build_within(targets, judging)
        refuse_unparsed(catalog)
        catalog = without_uncovered(catalog) if judging && @settings.coverage == "simplecov"
        catalog.warnings.each { |warning| @console.warning(warning) }
        catalog
      end

      # Mutants of a saved report, made again as its run made them.
      def again(report, **selection)
        saved = JSON.parse(report.run_json, symbolize_names: true)[:settings].slice(*mutation.keys)
        build(report.paths.select { |path| File.file?(@project.path(path)) }, saved, selection)
      end

      # Mutants by id. They may come from a run with other operators or targets, so the search widens until it has them.
      def find(ids)
        missing = ids
        each_search(ids) do |catalog|
          missing = ids - catalog.ids
          return catalog if missing.empty?
        end
        raise UsageError, "no mutant has the id #{missing.join(", ")}. Editing code changes its ids; " \
                          "`mutagen list` prints today's."
      end

      def everything = build(@project.source_paths, mutation, {})
      def among(ids) = build(@project.source_paths, mutation, { ids: ids })
      def nothing = build([], mutation, {})

      # The test files to which `--since` or `--in-diff` adds a line, untracked ones too.
      def changed_tests = test_changes&.paths || []

      private

      def known_tests = @known_tests ||= TestSuite.new(@project, @settings).known_files

      def test_changes = @test_changes ||= @diff.changes_in(known_tests)

      def build_within(targets, judging)
        paths, lines = with_reach_of_tests(targets, judging)
        changes = @diff.changes_in(paths)
        reached = changes ? reached_by_changed_tests(changes, judging).slice(*paths) : {}
        selection = { lines: lines, reached: reached, **@settings.values_for(:selection) }
        selection[:missed] = missed_ids if @settings.survivors
        run = RunInfo.new(@project, @settings, targets, @diff.since).to_h(mutation, by_tests: reached.any?)
        build(changes ? (changes.paths | reached.keys).sort : paths, mutation, selection, changes: changes, run: run)
      end

      # The targets' paths, and the lines of those that are not wanted whole.
      def with_reach_of_tests(targets, judging)
        tests = targets.tests
        named = reached_by(NamedTests.in_targets(tests), judging)
        @console.warning("no source is known to be reached by #{tests.keys.join(", ")}.") if tests.any? && named.empty?
        parts = named.except(*targets.paths - targets.lines.keys)
        [(targets.paths | named.keys).sort, parts.merge(targets.lines) { |_, own, other| own | other }]
      end

      def reached_by_changed_tests(changes, judging)
        return {} unless @settings.changed_tests && known_tests.any?

        reached_by(NamedTests.in_diff(test_changes, changes), judging)
      end

      # First and last lines by source. Only a command that judges may boot in order to find out.
      def reached_by(tests, judging)
        return {} if tests.empty? || @reach.nil?

        lines, unknown = @reach.call(tests, boot: judging).values_at(:lines, :unknown)
        warn_of_guesses(unknown, tests.select { _1.key?(:text) }.map { _1[:path] }) unless judging
        lines
      end

      def warn_of_guesses(unknown, weakened)
        return if (files = weakened | unknown).empty?

        why = weakened.any? ? "what changed tests used to reach is not known" : "the test map is not up to date"
        @console.warning("#{why} for #{files.first(3).join(", ")}, so `mutagen run` may select other code." \
                         "#{" `mutagen trace` mends that." if weakened.empty?}")
      end

      # Sorted, so that shards agree whatever order each was given.
      def mutation = { rails: @project.rails?, **@settings.values_for(:mutation).transform_values(&:sort) }

      # The cache does not keep what a quick run found, and there may be none.
      def missed_ids
        saved = SavedReports.new(@settings).latest
        cached = cache_of(@settings)&.then { Core::StoredCache.missed_ids(_1) }&.then { _1 - caught_by_second_suite }
        raise UsageError, "--survivors found no earlier run. Run `mutagen run` first." unless saved || cached

        saved ? (cached.to_a - saved.judged_ids) | saved.missed_ids : cached
      end

      def caught_by_second_suite
        framework = TestSuite.new(@project, @settings).second_framework or return []
        cache_of(@settings.for_second_suite(framework))&.then { Core::StoredCache.caught_ids(_1) } || []
      end

      def cache_of(settings)
        path = @project.path(settings.cache_path)
        Files.read(path, "the cache") if settings.incremental && File.file?(path)
      end

      def each_search(ids)
        yield among(ids)
        saved = SavedReports.new(@settings).latest
        yield again(saved, ids: ids) if saved
        yield build(@project.ruby_paths, mutation.merge(operators: ["all"]), { ids: ids })
      end

      def build(paths, mutation, selection, changes: nil, run: {})
        files = paths.map { |path| [path, Files.read(@project.path(path))] }
        mutation = mutation.merge(vocabulary: @project.vocabulary) if @project.rails? && files.any?
        Core::Catalog.build(files, JSON.generate(mutation), JSON.generate(selection), changes, JSON.generate(run))
      end

      def refuse_unparsed(catalog)
        return if catalog.paths.any? || catalog.unparsed.empty?

        raise Unparsed, "no file could be parsed.\n#{catalog.unparsed.map { |file| file.join(": ") }.join("\n")}"
      end

      def without_uncovered(catalog)
        unless File.file?(@project.path(RESULT_SET))
          @console.warning("`coverage: simplecov` found no #{RESULT_SET}, so every mutant is judged. " \
                           "Run the tests with SimpleCov first.")
          return catalog
        end
        ages = { root: @project.root, files: written_at(catalog.paths | @project.source_paths | @project.test_paths) }
        catalog.without_uncovered(RESULT_SET, Files.read(@project.path(RESULT_SET)), JSON.generate(ages))
      end

      def written_at(paths) = paths.to_h { |path| [path, File.mtime(@project.path(path)).to_f] }
    end
  end
end
