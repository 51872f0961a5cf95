# frozen_string_literal: true

require "json"
require_relative "../../spec/support/oracle/plain_suite"
require_relative "extra_assertion"
require_relative "history"
require_relative "meter"

module Bench
  # Runs Mutagen on each of a project's commits, as if each were a pull request.
  class Replay
    # `verdicts` has each mutant's status by its place and id, and `killers` a test's file and line for each kill.
    # `kill_times` are wall seconds since the start of the run.
    Run = Struct.new(:cpu_seconds, :verdicts, :killers, :kill_times, keyword_init: true)
    # `trace_seconds` is the CPU time of bringing the map up to the parent. What was not run is nil.
    Row = Struct.new(:commit, :trace_seconds, :mapped, :unmapped, :asserted)

    def initialize(history, arguments:, jobs:, retrace:, assertion:, with_map: nil, without_map: nil)
      @history = history
      @arguments = ["--jobs", jobs.to_s, *arguments]
      @retrace = retrace
      @assertion = assertion
      @with_map = (0...with_map)
      @without_map = (0...without_map)
      @meter = Meter.new
    end

    # A suite with failing tests is timed all the same, but not one that never got to its tests.
    def suite_seconds(command, commit)
      @history.check_out(commit)
      reading = measure(command || Oracle::PlainSuite.usual_command(@history.root), statuses: 0..1)
      Bench.test_seconds(reading.output)
      reading.cpu_seconds
    end

    # Yields each row as soon as it is measured, and returns them all.
    def call(commits, &each_row)
      Dir.mktmpdir("bench") do |map|
        commits.each_with_index.filter_map { |commit, index| replay(commit, index, map)&.tap(&each_row) }
      end
    end

    private

    def measure(command, **options) = @meter.measure(command, chdir: @history.root, **options)
    def mutagen(command, cache) = [*MUTAGEN, command, "--cache-path", "#{cache}/cache.json", *@arguments]

    def replay(commit, index, map)
      row = Row.new(commit)
      run_with_map(row, map, trace: @retrace || index.zero?) if @with_map.cover?(index)
      run_without_map(row) if @without_map.cover?(index)
      row if row.mapped || row.unmapped
    end

    def run_with_map(row, map, trace:)
      row.trace_seconds = trace("#{row.commit}^", map) if trace
      row.mapped = run(row.commit, map)
      row.asserted = rerun(row.commit, row.mapped, map) if @assertion
    end

    def run_without_map(row)
      Dir.mktmpdir("bench") do |cache|
        row.unmapped = run(row.commit, cache)
        row.asserted = rerun(row.commit, row.unmapped, cache) if @assertion && !row.mapped
      end
    end

    # Commits that change no Ruby lie between the replayed ones, so the parent is not always the last one replayed.
    def trace(parent, cache)
      @history.check_out(parent)
      measure(mutagen("trace", cache)).cpu_seconds
    end

    # From a copy of the cache: the next commit never had the assertion.
    def rerun(commit, first_run, cache)
      Dir.mktmpdir("bench") do |copy|
        FileUtils.cp_r("#{cache}/.", copy)
        ExtraAssertion.find(@history, commit, first_run.killers)&.with { judge(commit, copy) }
      end
    end

    def run(commit, cache)
      @history.check_out(commit)
      judge(commit, cache)
    end

    def judge(commit, cache)
      Dir.mktmpdir("bench") do |folder|
        command = [*mutagen("run", cache), "--since", "#{commit}^", "--output", "#{folder}/report.json"]
        reading = measure(command, env: { "MUTAGEN_STATS" => "#{folder}/stats.json" }, statuses: 0..1)
        raise Error, "the run wrote no report:\n#{reading.output}" unless File.exist?("#{folder}/report.json")

        report = read("#{folder}/report.json")
        Run.new(cpu_seconds: reading.cpu_seconds, verdicts: verdicts(report), killers: killers(report),
                kill_times: kill_times("#{folder}/stats.json"))
      end
    end

    def read(path) = JSON.parse(File.read(path, encoding: "UTF-8"))

    def verdicts(report)
      report.fetch("files").each_with_object({}) do |(path, file), verdicts|
        file.fetch("mutants").reject { _1["status"] == "Ignored" }.each do |mutant|
          verdicts["#{path}:#{mutant.dig("location", "start", "line")} #{mutant.fetch("id")}"] = mutant.fetch("status")
        end
      end
    end

    def killers(report)
      places = report.fetch("testFiles", {}).flat_map do |path, file|
        file.fetch("tests").map { |test| [test.fetch("id"), [path, test.dig("location", "start", "line").to_i]] }
      end
      ids = report.fetch("files").values.flat_map { _1.fetch("mutants") }.flat_map { _1.fetch("killedBy", []) }
      places.to_h.values_at(*ids).compact
    end

    # A run with nothing to judge writes no stats.
    def kill_times(path)
      return [] unless File.exist?(path)

      read(path).fetch("mutants").select { _1["status"] == "Killed" }.map { _1.fetch("decided_at") }
    end
  end
end
