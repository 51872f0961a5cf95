# frozen_string_literal: true

module Mutagen
  class Engine
    # Times the phases of a run.
    class Stopwatch
      # Seconds by phase.
      attr_reader :laps

      def initialize
        @laps = Hash.new(0.0)
        @started = @last = Processes.now
      end

      # Adds the time since the last lap to the phase, and returns it.
      def lap(phase)
        seconds = Processes.now - @last
        @last += seconds
        @laps[phase] += seconds
        seconds
      end

      def total = Processes.now - @started

      def timings
        { setup_ms: laps[:prepare] + laps[:boot], trace_ms: laps[:trace], judge_ms: laps[:judge] }
          .transform_values { |seconds| (seconds * 1000).round(1) }
      end
    end
  end
end
