# frozen_string_literal: true

module Mutagen
  class CLI
    # The standard streams: results go to one, and everything else to the other.
    class Console
      LONGEST_SILENCE = 25

      attr_reader :input, :err

      def initialize(input: $stdin, out: $stdout, err: $stderr)
        @input = input
        @out = out
        @err = err
        @turn = Mutex.new
      end

      def color?
        return false unless ENV.fetch("NO_COLOR", "").empty?

        @out.tty? && ENV.fetch("TERM", nil) != "dumb"
      end

      # A reader that has gone, as with `| head`, has all it wanted, so the command's status stands.
      def result(text)
        @out.sync = true
        clear_bar { @out.write(text.empty? || text.end_with?("\n") ? text : "#{text}\n") }
      rescue Errno::EPIPE
        nil
      rescue SystemCallError, IOError => e
        raise UsageError, "cannot write to standard output: #{Error.reason(e)}"
      end

      def note(text)
        clear_bar { @err.puts(text) }
      rescue SystemCallError, IOError
        nil # There is nowhere left to say so.
      end

      def warning(text) = note("warning: #{text}")

      # A run shows its own progress. This is for the gaps, since CI services end a job that is silent for long.
      def never_silent
        started = @spoke_at = Processes.now
        voice = Thread.new { loop { break_silence(started) } } unless @err.tty?
        yield
      ensure
        @turn.synchronize { voice.kill } if voice
      end

      # On standard error, until something else is printed.
      def bar(done, total, text) = @turn.synchronize { (@bar ||= Core::Bar.new).show(done, total, text) }

      def clear_bar
        @turn.synchronize do
          @bar&.clear
          @bar = nil
          yield.tap { @spoke_at = Processes.now } if block_given?
        end
      end

      private

      def break_silence(started)
        left = @spoke_at + LONGEST_SILENCE - Processes.now
        return sleep(left) if left.positive?

        @spoke_at = Processes.now
        note("Still working, #{(@spoke_at - started).round} s so far")
      end
    end
  end
end
