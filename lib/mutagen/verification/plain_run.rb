# frozen_string_literal: true

module Mutagen
  class Verification
    # One run of the suite's command in a copy, under limits of time and memory.
    class PlainRun
      SECONDS_BETWEEN_CHECKS = 0.1
      # A mutant can print without end.
      OUTPUT_KEPT = 1 << 20

      def initialize(command, copy, reaper)
        @command = command
        @copy = copy
        @reaper = reaper
        @output = String.new
        @bytes = 0
      end

      def call(seconds: Float::INFINITY, bytes: Float::INFINITY)
        @started = Processes.now
        IO.pipe do |reader, writer|
          pid = start(writer)
          writer.close
          reading = Thread.new { keep_end_of(reader) }
          ending = watch(pid, seconds, bytes)
          reading.join(1) || reading.kill.join
          Outcome.new(ending, @output, seconds: Processes.now - @started, bytes: @bytes)
        end
      end

      private

      def start(output)
        Process.spawn(@copy.environment, *@command.words, chdir: @copy.root, unsetenv_others: true, in: File::NULL,
                                                          %i[out err] => output, **@reaper.spawn_options)
      rescue Errno::ENOENT, Errno::EACCES => e
        raise UsageError, "cannot run #{@command}: #{Error.reason(e)}"
      end

      # Its status, or the limit that it passed.
      def watch(pid, seconds, bytes)
        @reaper.watch(pid)
        waiter = Process.detach(pid)
        until waiter.join(SECONDS_BETWEEN_CHECKS)
          @bytes = [@bytes, Processes::ProcessTable.usage(pid).memory].max
          return "was stopped after #{seconds.round} s" if Processes.now - @started > seconds
          return "was stopped at #{@bytes >> 20} MB of memory" if @bytes > bytes
        end
        waiter.value
      ensure
        Processes::ProcessTable.kill_group(pid)
        @reaper.forget(pid)
      end

      def keep_end_of(reader)
        loop do
          @output << reader.readpartial(OUTPUT_KEPT)
          @output = @output.byteslice(-OUTPUT_KEPT..) if @output.bytesize > 2 * OUTPUT_KEPT
        end
      rescue IOError
        nil
      end
    end
  end
end
