# frozen_string_literal: true

module Mutagen
  class CLI
    # The standard streams: results go to one, and everything else to the other.
    class Console
      attr_reader :input, :err

      def initialize(input: $stdin, out: $stdout, err: $stderr)
        @input = input
        @out = out
        @err = err
      end

      def color?
        return false unless ENV.fetch("NO_COLOR", "").empty?

        @out.tty? && ENV.fetch("TERM", nil) != "dumb"
      end

      # A reader that has gone, as with `| head`, has all it wanted, so the command's status stands.
      def result(text)
        @out.sync = true
        @out.write(text.empty? || text.end_with?("\n") ? text : "#{text}\n")
      rescue Errno::EPIPE
        nil
      rescue SystemCallError, IOError => e
        raise UsageError, "cannot write to standard output: #{Error.reason(e)}"
      end

      def note(text)
        @err.puts(text)
      rescue SystemCallError, IOError
        nil # There is nowhere left to say so.
      end

      def warning(text) = note("warning: #{text}")
    end
  end
end
