# frozen_string_literal: true

module Mutagen
  class Engine
    # Gives each job a thread that asks the planner for a command, has it carried out, and brings back the answer.
    class Dispatcher
      class OutOfTime < StandardError; end

      def initialize(planner, commands, jobs)
        @planner = planner
        @commands = commands
        @jobs = jobs
        @lock = Mutex.new
        @news = ConditionVariable.new
      end

      # Returns when the planner is done. The first error, a signal, or the end of `within` seconds stops every job.
      def call(within: nil)
        raise OutOfTime if within&.<=(0)

        finished = Queue.new
        alarm = Thread.new { ring(finished, within) } if within
        threads = Array.new(@jobs) { |job| Thread.new { finished << serve(job) } }
        threads.each { finished.pop&.then { |error| raise error } }
      ensure
        [*threads, *alarm].each(&:kill).each(&:join)
      end

      private

      def ring(finished, seconds)
        sleep seconds
        finished << OutOfTime.new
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

      def ask(job) = @planner.next(job).tap { @commands.publish_verdicts }
    end
  end
end
