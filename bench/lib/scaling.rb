# frozen_string_literal: true

require "json"
require "tmpdir"
require_relative "generated_project"
require_relative "meter"
require_relative "table"

module Bench
  # Times each command on a generated project.
  class Scaling
    RUN = %w[run --fail-under 0].freeze
    # In order: the shards and the second run are answered by the first run's cache.
    COMMANDS = {
      "list" => %w[list], "run" => RUN, "run, cached" => RUN,
      "shard 1, cached" => [*RUN, "--shard", "1/2", "--output", "mutagen-results/shards/1.json"],
      "shard 2, cached" => [*RUN, "--shard", "2/2", "--output", "mutagen-results/shards/2.json"],
      "merge" => %w[merge mutagen-results/shards --fail-under 0], "report" => %w[report --format html]
    }.freeze

    Results = Struct.new(:readings, :mutants, :tests) do
      def to_s = "#{mutants} mutants, #{tests} tests"
    end

    def initialize(jobs:)
      @jobs = jobs
      @meter = Meter.new
    end

    def measure(size)
      Dir.mktmpdir("bench") do |root|
        GeneratedProject.new(**size).write(root)
        File.write(File.join(root, ".mutagen.yml"), "parallel: #{@jobs}\n")
        readings = COMMANDS.transform_values { |arguments| @meter.measure(MUTAGEN + arguments, chdir: root) }
        files = JSON.parse(File.read(File.join(root, "mutagen-results/report.json"))).fetch("files").values
        Results.new(readings, files.sum { _1["mutants"].size }, size.values_at(:files, :functions, :tests).reduce(:*))
      end
    end

    def self.table(results, smaller = nil)
      figures = %i[seconds top_peak peak]
      rows = results.readings.map do |name, reading|
        growth = figures.first(2).map { |figure| reading[figure] / smaller.readings[name][figure] } if smaller
        [name, *figures.map { |figure| reading[figure] }, *growth]
      end
      Table.render([results.to_s, "Seconds", "Controller MB", "All MB", *(["Time, times", "Memory, times"] if smaller)],
                   rows)
    end
  end
end
