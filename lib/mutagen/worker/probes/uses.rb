# frozen_string_literal: true

module MutagenWorker
  # The names of what this process has used besides probes, such as "file:config/rates.yml" or "env:TZ". A process
  # whose memory nobody will read (a test's fork, a spawned Ruby) puts each straight into the journal.
  module Uses
    @names = {}
    @subjects = {}.compare_by_identity
    @journal = @owner = nil
    @paused = @testing = @tracing = false

    class << self
      # True from a task's first test on.
      attr_accessor :testing
      attr_reader :tracing

      # This also ends a pause, since a loader may fork a mutant's child in the middle of its warm-up.
      def attach(journal, owner, tracing:)
        @journal = journal
        @owner = owner
        @tracing = tracing
        @paused = false
      end

      def note(name)
        return if @paused || @names.key?(name)

        @names[name] = true
        @journal&.write(:used_elsewhere, name: name) if $$ != @owner # rubocop:disable Style/SpecialGlobalVars
      end

      # For names that are costly to work out: it yields once for each subject between two drains.
      def note_for(subject)
        return if @paused || @subjects.key?(subject)

        @subjects[subject] = true
        yield.each { |name| note(name) }
      end

      def retract(name) = @names.delete(name)

      def drain
        names = @names
        @names = {}
        @subjects = {}.compare_by_identity
        names.keys
      end

      def pause
        @paused = true
        yield
      ensure
        @paused = false
      end
    end
  end
end
