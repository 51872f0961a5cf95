# frozen_string_literal: true

module Mutagen
  class Engine
    # Gives each job a thread that asks the planner for a command, has it carried out, and brings back the answer.
    class Dispatcher
      class OutOfTime < StandardError; end

      def initialize(planner, commands, jobs, listener: nil)
        @planner = planner
        @listener = listener
        @commands = commands
        @jobs = jobs
        @lock = Mutex.new
        @news = ConditionVariable.new
      end

      # Returns when the planner is done. The first error, a signal, or the end of `within` seconds stops every job.
      # So does a save that overtakes the run.
      def call(within: nil, saves: nil)
        raise OutOfTime if within&.<=(0)

        finished = Queue.new
        alarms = start_alarms(finished, within, saves)
        threads = Array.new(@jobs) { |job| Thread.new { finished << serve(job) } }
        threads.each { finished.pop&.then { |error| raise error } }
      ensure
        [*threads, *alarms].each(&:kill).each(&:join)
      end

      private

      def start_alarms(finished, within, saves)
        [(Thread.new { ring(finished, within) } if within), (Thread.new { heed(finished, saves) } if saves)].compact
      end

      def ring(finished, seconds)
        sleep seconds
        finished << OutOfTime.new
      end

      def heed(finished, saves)
        sleep Watching::Saves::POLL_SECONDS until saves.overtaken?
        finished << Stopped.new
      rescue StandardError => e
        finished << e
      end

      # Returns the error that ended it, if any.
      def serve(job)
        while (command = take(job))
          event, journal = @commands.carry_out(command, job)
          @lock.synchronize { @planner.record(job, event, journal) }
        end
      rescue StandardError, ScriptError => e
        e
      end

      # Asking can begin a new phase, so the jobs that wait are woken even if this one must wait too.
      def take(job)
        @lock.synchronize do
          answer = ask(job)
          @news.broadcast
          while answer == "wait"
            @news.wait(@lock)
            answer = ask(job)
            @news.broadcast unless answer == "wait"
          end
          answer unless answer == "done"
        end
      end

      def ask(job)
        answer = @planner.next(job)
        @commands.keep_verdicts
        news = @planner.core.news.to_h
        @listener&.hear(news) { |ids| @planner.report_on(ids) } if news.any?
        answer
      end
    end
  end
end
