# frozen_string_literal: true

module Mutagen
  module Processes
    # The worker that holds the loaded project. If it is killed, the next request boots another.
    class BootProcess
      LOG = "boot.log"
      LOG_TAIL = 4096

      # Where its background threads were started.
      attr_reader :threads
      # The project's files that it loaded, and the folders that it autoloads from.
      attr_reader :loaded

      def initialize(launcher, timeout)
        @launcher = launcher
        @timeout = timeout
        @turn = Mutex.new
      end

      # `alone` if no other worker is running. The files are then as the first boot found them.
      def start(alone: false)
        @launcher.stop(@channel)
        @launcher.undo.everything if alone
        @channel = @launcher.start("boot", within: @timeout, log: @launcher.scratch.path(LOG))
        @threads, @loaded = @channel.await(within: @timeout).fetch_values(:threads, :loaded)
        @launcher.reaper.spare(@channel.pid) if @databases
      rescue Channel::Broken => e
        give_up(e)
      end

      # Makes a database for each job. Returns why there can be only one, if that is so.
      def provision(jobs)
        @launcher.reaper.spare(@channel.pid)
        reply = @channel.ask({ provision: jobs }, within: @timeout)
        @databases = reply[:databases]
        @launcher.reaper.spare(nil) unless @databases
        reply[:obstacle]
      rescue Channel::Broken => e
        give_up(e)
      end

      # Returns the new slot's channel.
      def fork_slot(number)
        channel = @launcher.open_channel
        @turn.synchronize do
          start unless @channel.alive?
          @channel.ask({ slot: number, channel: channel.path }, within: @timeout)
        end
        @launcher.greet(channel, within: @timeout)
      end

      # Unless it has databases to drop at the end.
      def retire
        @launcher.stop(@channel) unless @databases
      end

      # Only a booted app can drop the databases.
      def revive
        start if @databases && !@channel.alive?
      end

      private

      def give_up(error)
        @launcher.scratch.check_space
        raise ErrorMessages.boot_failed(error.message, printed)
      end

      def printed
        output = @launcher.scratch.read(LOG)
        (output[-LOG_TAIL..] || output).dup.force_encoding(Encoding::UTF_8).scrub
      end
    end
  end
end
