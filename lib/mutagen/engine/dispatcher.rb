# frozen_string_literal: true

module Mutagen
  class Engine
    # Keeps the lanes busy, a thread each, with the planner's orders.
    class Dispatcher
      # Seconds that the lanes spent carrying out orders.
      attr_reader :busy_seconds

      def initialize(planner, lanes, leftovers)
        @leftovers = leftovers
        @running = 0
        @tidying = 0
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
            journal, ending = carry_out(lane, order)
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

      # A file that should have gone may be what failed a test, so that order is carried out again without it.
      def carry_out(lane, order)
        moved_before = @leftovers.moved.size
        result, untidy = beside_others { [lane.carry_out(order), @leftovers.any?] }
        return result unless untidy

        alone do
          @leftovers.tidy
          result = lane.carry_out(order) if @lanes.size > 1 && @leftovers.moved.size > moved_before
          @leftovers.tidy
        end
        result
      end

      def beside_others
        @turn.synchronize do
          @news.wait(@turn) while @tidying.positive?
          @running += 1
        end
        yield.tap do
          @turn.synchronize do
            @running -= 1
            @news.broadcast
          end
        end
      end

      def alone
        @turn.synchronize do
          @tidying += 1
          @news.wait(@turn) while @running.positive?
          yield
          @tidying -= 1
          @news.broadcast
        end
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
