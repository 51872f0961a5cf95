# frozen_string_literal: true

module Mutagen
  # Every setting: its default, how it is read, and what depends on it.
  class Settings
    # `reader` is the method of Values that reads what the user typed, with any further arguments. `uses` are among:
    #
    #   :cache      Cached verdicts are dropped when it changes.
    #   :map        So is all that the test map knows.
    #   :merge      A report records it, and `merge` refuses shards that differ in it.
    #   :mutation   It decides which mutants a file has.
    #   :selection  It chooses among those mutants. Reports describe the choice, and `merge` compares that.
    #   :planner    The planner is given it as it stands.
    #   :rejudge    `verify` and `show --rerun` take it from the saved report, unless it is given.
    #   :rerun      So does `show --rerun` alone.
    #   :file       It names a file of Mutagen's own, on which no test depends.
    Definition = Struct.new(:default, :reader, :uses)

    # A setting that can change a cached verdict must have both of these uses.
    verdicts = %i[cache merge]

    TABLE = {
      include: [nil, :globs, :map],
      exclude: [nil, :globs, :map],
      operators: [[], :operators, :mutation, :merge],
      disabled_filters: [[], :names, :mutation, :merge],
      skip_calls: [[], :words, :mutation, :merge],
      skip_subjects: [[], :list, :mutation, :merge],

      since: [nil, :text],
      changed: [false, :boolean],
      changed_tests: [true, :boolean],
      survivors: [false, :boolean],
      in_diff: [nil, :text, :file],
      only: [[], :list, :selection],
      skip: [[], :list, :selection],
      sample: [nil, :amount, :selection],
      seed: [0, :whole_number, :selection],
      shard: [nil, :shard, :selection],

      test_runner: [nil, :test_runner, *verdicts, :map, :rejudge],
      test_command: [nil, :text, *verdicts, :map, :rejudge],
      tests: [[], :globs, *verdicts, :map, :rerun],
      require: [nil, :text, *verdicts, :map],
      kept_files: [nil, :globs, *verdicts],
      coverage: [true, :coverage, *verdicts],
      load_time: [nil, [:choice, %w[all related skip]], *verdicts, :planner],
      ignore_failing: [false, :boolean, *verdicts, :planner, :rejudge],
      timeout_multiplier: [3.0, :multiplier, *verdicts, :planner],
      minimum_timeout: [5.0, :seconds, *verdicts, :planner],
      memory_limit: [2 << 30, :bytes, *verdicts],
      # It changes only which failing tests are listed. Reports have a field for it, which `merge` compares.
      matrix: [false, :boolean, :cache, :planner],
      # The cache keeps only the verdicts that hold without it.
      quick: [false, :boolean, :merge, :planner],
      time_limit: [nil, :duration, :planner],
      boot_timeout: [300.0, :seconds, :planner],
      jobs: [nil, :jobs],
      incremental: [true, :boolean],
      cache_path: [".mutagen_cache.json", :text],

      fail_under: [80.0, :percentage],
      fail_fast: [false, :boolean],
      max_survivors: [nil, :whole_number],
      score: ["all", [:choice, %w[all covered]]],
      baseline: [nil, :text, :file],
      output: [nil, :text, :file],
      format: ["text", [:choice, %w[text json markdown github sarif html short gitlab junit]]],
      color: [nil, :boolean],
      annotations: [true, :boolean],

      config: [nil, :text, :file],
      report: [nil, :text],
      command: [nil, :text],
      # Not a flag or a key: see Suites.
      second_suite: [false, :boolean],
      diff: [false, :boolean],
      rerun: [false, :boolean],
      force: [false, :boolean]
    }.transform_values { |default, reader, *uses| Definition.new(default, Array(reader), uses).freeze }.freeze
  end
end
