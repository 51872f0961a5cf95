# frozen_string_literal: true

require_relative "../../lib/mutagen"
require_relative "../../spec/support/oracle/plain_suite"
require_relative "meter"
require_relative "table"

module Bench
  # Times the plain suite as it is, with its code instrumented, and with every probe recording.
  class Overhead
    RECORDERS = { "Plain" => nil, "Instrumented, no mutant" => "switch", "Tracing" => "tracer" }.freeze

    def initialize(root, targets:, suite: nil)
      @root = root
      @targets = targets
      @suite = suite || Oracle::PlainSuite.usual_command(root)
      @meter = Meter.new
    end

    def table(rounds)
      times = with_instrumented { |path| Array.new(rounds) { RECORDERS.values.map { time(_1, path) } } }.transpose
      medians = times.map { |pairs| pairs.transpose.map { Bench.median(_1) } }
      rows = RECORDERS.keys.zip(medians).map do |name, seconds|
        [name, *seconds.zip(medians.first).flat_map { |own, plain| [own, own / plain] }]
      end
      Table.render(["Suite", "Seconds", "Times plain", "Tests alone, seconds", "Times plain"], rows)
    end

    private

    def with_instrumented
      Tempfile.create("bench", binmode: true) do |file|
        Marshal.dump(Dir.chdir(@root) { instrumented }, file)
        file.flush
        yield file.path
      end
    end

    # What a run would hand to its workers.
    def instrumented
      settings = Mutagen::Settings.load({ incremental: false })
      project = Mutagen::Project.new(settings)
      catalog = Mutagen::Project::Selector.new(project, settings, Mutagen::CLI::Console.new).select(@targets)
      suite = Mutagen::Project::TestSuite.new(project, settings)
      cache = Mutagen::Engine::CacheFiles.new(project, settings, suite, nil)
      planner = Mutagen::Engine::Planner.new(project, settings, catalog, suite: suite, cache: cache, purpose: :run)
      planner.core.instrumented
    end

    def time(recorder, path)
      env = recorder ? Bench.probe("overhead_probe").merge("BENCH_CODE" => path, "BENCH_RECORDER" => recorder) : {}
      reading = @meter.measure(@suite, chdir: @root, env: env)
      [reading.seconds, Bench.test_seconds(reading.output)]
    end
  end
end
