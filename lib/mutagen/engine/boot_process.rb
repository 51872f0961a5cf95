# frozen_string_literal: true

module Mutagen
  class Engine
    # The worker that holds the loaded project. If it is killed, the next request boots another.
    class BootProcess
      LOG = "boot.log"
      LOG_TAIL = 4096

      # Where its background threads were started.
      attr_reader :threads

      def initialize(launcher, timeout)
        @launcher = launcher
        @timeout = timeout
        @turn = Mutex.new
      end

      def start
        @launcher.stop(@line)
        @line = @launcher.start("boot", within: @timeout, log: @launcher.scratch.path(LOG))
        @threads = @line.await(within: @timeout).fetch(:threads)
        @launcher.reaper.spare(@line.pid) if @databases
      rescue Line::Broken => e
        raise Complaint.boot_failed(e.message, printed)
      end

      # Makes a database for each job. Returns why there can be only one, if that is so.
      def provision(jobs)
        @launcher.reaper.spare(@line.pid)
        reply = @line.ask({ provision: jobs }, within: @timeout)
        @databases = reply[:databases]
        @launcher.reaper.spare(nil) unless @databases
        reply[:obstacle]
      rescue Line::Broken => e
        raise Complaint.boot_failed(e.message, printed)
      end

      # Returns the new slot's line.
      def fork_slot(number)
        line = @launcher.open_line
        @turn.synchronize do
          start unless @line.alive?
          @line.ask({ slot: number, channel: line.path }, within: @timeout)
        end
        @launcher.greet(line, within: @timeout)
      end

      # Unless it has databases to drop at the end.
      def retire
        @launcher.stop(@line) unless @databases
      end

      # Only a booted app can drop the databases.
      def revive
        start if @databases && !@line.alive?
      end

      private

      def printed
        output = @launcher.scratch.read(LOG)
        (output[-LOG_TAIL..] || output).dup.force_encoding(Encoding::UTF_8).scrub
      end
    end
  end
end
