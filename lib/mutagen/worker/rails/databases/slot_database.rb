# frozen_string_literal: true

require "monitor"

module MutagenWorker
  module Rails
    class Databases
      # One database of one slot, as one process sees it.
      #
      # Processes that take turns on a slot expect different contents: a fresh one the test database as it was, a warm
      # one its fixtures as well. So each remembers the snapshot that it descends from, and a marker file says which
      # snapshot the database holds and whether anyone has used it since. A process restores its own when they differ.
      class SlotDatabase
        BASE = "base"
        MARKER_BYTES = 32

        def initialize(copies, slot, marker)
          @copies = copies
          @slot = slot.to_s
          @marker = marker
          @snapshot = BASE
          @claimed = false
          @lock = Monitor.new
        end

        def original = @copies.original

        def name = @copies.name(@slot)

        def at?(database)
          mine = original.renamed(name)
          database.replica? ? mine.same_name?(database) : mine.same_place?(database)
        end

        # Before this process connects.
        def claim
          @lock.synchronize do
            next if @claimed

            ready = ready?
            mark(@snapshot, "used")
            @copies.restore(@slot, @snapshot) unless ready
            @copies.watch { mark(@snapshot, "used") }
            @claimed = true
          end
        end

        # Before a process connects that a test has spawned. The test's own process cannot see what this one writes.
        def share = mark(marked.first, "shared")

        # Makes what this process has written the starting point of its forks. Its connections must be closed.
        def checkpoint
          return unless @claimed

          if changed?
            @snapshot = "#{@slot}_#{Random.urandom(4).unpack1("H*")}"
            @copies.save(@slot, @snapshot)
          end
          mark(@snapshot, "clean")
          @claimed = false
        end

        # After a child's tests.
        def hand_back
          return :clean unless @claimed
          return :dirty if changed?

          mark(@snapshot, "clean")
          :clean
        end

        private

        def changed? = marked.last == "shared" || @copies.changed?(@slot, @snapshot)

        def ready? = marked == [@snapshot, "clean"] && @copies.intact?(@slot)

        # One write over the last, so that a kill cannot tear it.
        def mark(snapshot, state) = File.write(@marker, "#{snapshot} #{state}".ljust(MARKER_BYTES), 0)

        def marked = File.size?(@marker) ? File.read(@marker).split : [BASE, "clean"]
      end
    end
  end
end
