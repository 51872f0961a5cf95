# frozen_string_literal: true

module Mutagen
  class Engine
    # What a run has written to the cache, and when. All that it wrote before a file was saved is true of the project
    # as it was, so the next round of `watch` can start from there.
    class CacheHistory
      Version = Struct.new(:written_at, :document, :additions)
      VERSIONS_KEPT = 2

      def initialize
        @versions = []
      end

      def replaced(document) = @versions = [*@versions, Version.new(Time.now, document, [])].last(VERSIONS_KEPT)

      def appended(lines) = @versions.last.additions << [Time.now, lines]

      # The document and the log, or nil if none is kept from before then.
      def before(time)
        version = @versions.reverse.find { _1.written_at < time } or return
        [version.document, version.additions.take_while { |at, _| at < time }.map(&:last).join]
      end
    end
  end
end
