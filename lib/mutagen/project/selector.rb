# frozen_string_literal: true

module Mutagen
  class Project
    # Reads what the core needs to choose mutants, and only the sources that the choice can fall on.
    class Selector
      RESULT_SET = "coverage/.resultset.json"

      def initialize(project, settings, console)
        @project = project
        @settings = settings
        @console = console
        @diff = Diff.new(project, settings, console)
      end

      # The catalog for a command's targets and selection flags. With `judging`, it is one for the engine.
      def select(arguments, judging: false)
        targets = Targets.new(@project, arguments)
        changes = @diff.changes_in(targets.paths)
        selection = { lines: targets.lines, **@settings.values_for(:selection) }
        selection[:missed] = missed_ids if @settings.survivors
        run = RunInfo.new(@project, @settings, targets, @diff.since).to_h(mutation)
        catalog = build(changes&.paths || targets.paths, mutation, selection, changes: changes, run: run)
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
      def nothing = build([], mutation, {})

      # The test files to which `--since` or `--in-diff` adds a line, untracked ones too.
      def changed_tests = @diff.changes_in(TestSuite.new(@project, @settings).known_files)&.paths || []

      private

      # Sorted, so that shards agree whatever order each was given.
      def mutation = { rails: @project.rails?, **@settings.values_for(:mutation).transform_values(&:sort) }

      # The cache does not keep what a quick run found, and there may be none.
      def missed_ids
        saved = SavedReports.new(@settings).latest
        cache = @project.path(@settings.cache_path).then { |path| path if @settings.incremental && File.file?(path) }
        cached = cache && Core::StoredCache.missed_ids(Files.read(cache, "the cache"))
        raise UsageError, "--survivors found no earlier run. Run `mutagen run` first." unless saved || cached

        saved ? (cached.to_a - saved.judged_ids) | saved.missed_ids : cached
      end

      def each_search(ids)
        yield build(@project.source_paths, mutation, { ids: ids })
        saved = SavedReports.new(@settings).latest
        yield again(saved, ids: ids) if saved
        yield build(@project.ruby_paths, mutation.merge(operators: ["all"]), { ids: ids })
      end

      def build(paths, mutation, selection, changes: nil, run: {})
        files = paths.map { |path| [path, Files.read(@project.path(path))] }
        Core::Catalog.build(files, JSON.generate(mutation), JSON.generate(selection), changes, JSON.generate(run))
      end

      def refuse_unparsed(catalog)
        return if catalog.paths.any? || catalog.unparsed.empty?

        raise UsageError, "no file could be parsed.\n#{catalog.unparsed.map { |file| file.join(": ") }.join("\n")}"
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
