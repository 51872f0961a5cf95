# frozen_string_literal: true

module Mutagen
  module Processes
    # Watches one child from outside, where no `rescue` and no faked clock can interfere.
    class Watchdog
      # This much of its time on a CPU shows that a child was not merely kept waiting.
      COMPUTING_SHARE = 0.7
      # Of the memory limit.
      SWOLLEN_SHARE = 1 / 16.0

      Mark = Struct.new(:time, :usage)

      def initialize(pid, journal, deadline:, memory_limit:)
        @pid = pid
        @journal = journal
        @deadline = deadline
        @memory_limit = memory_limit
        @start = @progress = Mark.new(Processes.now, ProcessTable::Usage.new(0, 0.0, 0.0))
        @journal_size = nil
      end

      # The ending to record if the child must be stopped now.
      def check
        now = Mark.new(Processes.now, ProcessTable.usage(@pid))
        return { memory: @memory_limit } if @memory_limit && now.usage.memory > @memory_limit

        size = File.size?(@journal).to_i
        @progress = now if size != @journal_size
        @journal_size = size
        swollen(now.usage) || overdue(@progress, now, @deadline[:stall]) || overdue(@start, now, @deadline[:total])
      end

      private

      def swollen(usage)
        seconds = usage.cpu - @progress.usage.cpu
        bytes = usage.memory - @progress.usage.memory
        return unless @deadline[:swelling] && seconds > @deadline[:swelling] && bytes > @memory_limit * SWOLLEN_SHARE

        { swollen: { seconds: seconds, bytes: bytes } }
      end

      # Time spent waiting for a CPU is the machine's doing, and does not count.
      def overdue(since, now, limit)
        elapsed = now.time - since.time - (now.usage.queued - since.usage.queued)
        return unless limit && elapsed > limit

        { deadline: { seconds: limit, computing: now.usage.cpu - since.usage.cpu > limit * COMPUTING_SHARE } }
      end
    end
  end
end
