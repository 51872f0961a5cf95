# frozen_string_literal: true

module Mutagen
  class Engine
    # Divides a command's time between running tests and what must follow: clean-up, the cache and the reports.
    class TimeLimit
      # A tenth of the limit is held back, within these seconds.
      RESERVE = (2.0..30.0)

      def initialize(seconds, started)
        @seconds = seconds
        @started = started
      end

      # First asked once the sources and the cache are read. Writing them out grows with the project as reading did, so
      # as much time again is held back.
      def seconds_for_tests(now = Processes.now)
        @reading_seconds ||= now - @started
        @seconds - (@seconds / 10).clamp(RESERVE) - @reading_seconds - (now - @started)
      end
    end
  end
end
