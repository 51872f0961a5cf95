# frozen_string_literal: true

module Mutagen
  class Engine
    # Keeps the lanes busy, a thread each, with the planner's orders.
    class Dispatcher
      # Seconds that the lanes spent carrying out orders.
      attr_reader :busy_seconds

      def initialize(planner, lanes)
        @planner = planner
        @lanes = lanes
        @turn = Mutex.new
        @news = ConditionVariable.new
        @busy_seconds = 0.0
      end

      # Runs until the planner has no more orders. The block is called after each step, one thread at a time.
      def drain(&after_step)
        each_lane do |lane|
          while (order = take(lane, after_step))
            started = Stopwatch.now
            journal, ending = lane.carry_out(order)
            give(lane, journal, ending, Stopwatch.now - started)
          end
        end
      end

      # Side by side. The first error, or a signal, stops them all.
      def each_lane(&work)
        finished = Queue.new
        threads = @lanes.map { |lane| Thread.new { finished << attempt(lane, work) } }
        threads.each { finished.pop&.then { |error| raise error } }
      ensure
        threads&.each(&:kill)&.each(&:join)
      end

      private

      def attempt(lane, work)
        work.call(lane)
        nil
      rescue StandardError, ScriptError => e
        e
      end

      def take(lane, after_step)
        @turn.synchronize do
          until (order = @planner.next_order(lane.number).tap { after_step.call }) != "wait"
            @news.wait(@turn)
          end
          @news.broadcast
          order unless order == "done"
        end
      end

      def give(lane, journal, ending, seconds)
        @turn.synchronize do
          @planner.record(lane.number, journal, ending, seconds)
          @busy_seconds += seconds
          @news.broadcast
        end
      end
    end
  end
end
