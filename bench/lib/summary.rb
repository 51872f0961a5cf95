# frozen_string_literal: true

require_relative "table"

module Bench
  # The medians of a Comparison, as text.
  class Summary
    def initialize(results)
      @results = results
      @runs = results.mutagen
    end

    def to_s = [tools, references, phases, routes].join

    private

    def median(samples = @runs, &figure) = Bench.median(samples.map(&figure))
    def seconds = median { |run| run.reading.seconds }
    def rate(samples) = median(samples) { |run| run.mutants / run.reading.seconds }
    def reached(run) = run.stats["mutants"].reject { |mutant| %w[NoCoverage Ignored].include?(mutant["status"]) }

    def tools
      rows = [["mutagen", @runs], *@results.peers].map do |name, samples|
        readings = samples.map(&:reading)
        [name, samples.first.mutants, median(readings, &:seconds), rate(samples), rate(@runs) / rate(samples),
         median(readings, &:cpu_seconds), median(samples) { _1.reading.cpu_seconds * 1000 / _1.mutants },
         median(readings, &:peak)]
      end
      Table.render(["Tool", "Mutants", "Seconds", "Per second", "Mutagen's rate, times", "CPU s", "CPU ms each",
                    "Peak MB"], rows)
    end

    def floor = @results.plain_seconds + (median { |run| least_work(run) } / @results.jobs)

    # Each test was timed while traced, so its time is scaled down until the suite's is that of a plain run.
    def least_work(run)
      scale = [@results.test_seconds / run.stats["suite_seconds"], 1].min
      reached(run).sum { |mutant| @results.fork_seconds + (mutant["floor_seconds"] * scale) }
    end

    def references
      plain = @results.plain_seconds
      rows = { "One plain run" => plain,
               "One plain run per mutant" => plain * @runs.first.mutants / @results.jobs,
               "One plain run per reached mutant" => plain * reached(@runs.first).size / @results.jobs,
               "The floor, with a bare fork of #{Table.cell(@results.fork_seconds * 1000)} ms" => floor }
      Table.render(["Reference, at #{@results.jobs} jobs", "Seconds", "Mutagen's time, times"],
                   rows.map { |name, reference| [name, reference, seconds / reference] })
    end

    def phases
      times = @runs.first.stats["seconds"].keys.to_h { |phase| [phase, median { _1.stats["seconds"][phase] }] }
      rows = times.map { |phase, time| [phase, time, time * 100 / times.values.sum] }
      Table.render(["Where the time went", "Seconds", "%"], rows)
    end

    def routes
      mutants = @runs.flat_map { |run| reached(run) }
      groups = %w[route status].flat_map { |key| mutants.group_by { |mutant| mutant[key] }.to_a }
      rows = groups.map { |name, group| [name, *costs(group.map { |mutant| mutant["seconds"].to_f })] }
      Table.render(["Reached mutants", "Count", "Median ms", "Mean ms", "Faster than a plain run, times"], rows)
    end

    def costs(times)
      mean = times.sum / times.size
      [times.size / @runs.size, Bench.median(times) * 1000, mean * 1000, @results.plain_seconds / mean]
    end
  end
end
