# frozen_string_literal: true

require "io/wait"

module Mutagen
  module Processes
    # The controller's end of a worker's channel.
    class Channel
      # The worker died, stopped answering, or reported that it cannot go on.
      class Broken < StandardError; end

      POLL_SECONDS = 0.05

      attr_reader :path
      attr_accessor :pid

      def initialize(path)
        @path = path
        # Opened both ways, a named pipe never blocks on opening.
        @commands, @replies = %w[commands replies].map do |name|
          File.mkfifo("#{path}.#{name}")
          File.open("#{path}.#{name}", File::RDWR).binmode
        end
      end

      def ask(command, within:)
        message = Marshal.dump(command)
        until message.empty?
          sent = @commands.write_nonblock(message, exception: false)
          sent == :wait_writable ? check_alive(@commands.wait_writable(POLL_SECONDS)) : message = message[sent..]
        end
        await(within: within)
      end

      def await(within:)
        deadline = Processes.now + within
        until (reply = poll)
          raise Broken, "it did not answer within #{within.round} s (boot_timeout)" if Processes.now > deadline
        end
        reply
      end

      # The next reply, or nil if none comes for a moment.
      def poll
        return unless check_alive(@replies.wait_readable(POLL_SECONDS))

        reply = Marshal.load(@replies) # rubocop:disable Security/MarshalLoad -- only this run's worker writes here
        reply.key?(:failure) ? raise(Broken, describe(**reply[:failure])) : reply
      end

      def alive? = ProcessTable.alive?(pid)

      # The worker sees the end of its commands.
      def close = [@commands, @replies].each(&:close)

      private

      def check_alive(ready)
        return ready if ready || pid.nil? || alive?

        @replies.wait_readable(0) || raise(Broken, "its process died")
      end

      def describe(message:, frames:)
        lines = [message, *frames.first(3).map { |frame| "at #{frame}" }]
        lines.map { |line| line.dup.force_encoding(Encoding::UTF_8).scrub }.join("\n")
      end
    end
  end
end
