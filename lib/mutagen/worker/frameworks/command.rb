# frozen_string_literal: true

module MutagenWorker
  module Frameworks
    # Any other runner, as a suite of one test: a shell command, whose Rubies get the mutant as all spawned ones do.
    class Command
      OUTPUT_KEPT = 1500

      def initialize(manifest)
        @command = manifest[:test_command]
        @show_output = manifest[:show_output]
      end

      def load(_skipped) = yield

      def seed = nil

      def keys = [@command]

      def describe = { tests: [{ key: @command, name: @command, files: [], line: 1 }], shuffled: false }

      def with_suite_hooks = yield

      def own_last_hooks? = false

      def warm = nil

      def run(indexes, listener)
        listener.group(indexes) do
          indexes.each do |index|
            listener.started(index)
            listener.finished(execute, repeatable: false)
          end
        end
      end

      private

      def execute
        reader, writer = IO.pipe
        pid = Process.spawn("sh", "-c", @command, out: writer, err: writer)
        writer.close
        tail = +""
        collector = Thread.new { collect(reader, tail) }
        status = Process.wait2(pid).last
        return if status.success?

        # A daemon that the command left behind may hold the pipe open.
        collector.join(0.2)
        Failure.new("the command ended with #{status.to_s.sub(/\Apid \d+ /, "")}\n#{tail}".strip)
      end

      def collect(reader, tail)
        loop do
          chunk = reader.readpartial(65_536)
          $stderr.write(chunk) if @show_output
          tail.replace(tail.b + chunk)
          tail.slice!(0, tail.size - OUTPUT_KEPT) if tail.size > OUTPUT_KEPT
        end
      rescue EOFError
        nil
      end
    end
  end
end
