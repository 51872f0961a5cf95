# frozen_string_literal: true

require_relative "../journal"
require_relative "calls"
require_relative "uses"

module MutagenWorker
  # Takes the calls of armed probes. A process whose memory nobody will read (a test's fork, a spawned Ruby) puts
  # what it reaches straight into the journal.
  class Recorder
    # rubocop:disable Style/SpecialGlobalVars -- tests stub Process.pid, and English would be a new library in the app
    def attach(journal, spawned: false)
      @journal = journal
      @owner = spawned ? nil : $$
      Uses.attach(journal, @owner, tracing: tracing?)
      MutagenWorker.recorder = self
      self
    end

    def compared(_probe, _left, _right) = nil

    def computed(_probe, _left, _right, _neutral) = nil

    def decided(_probe, _outcome) = nil

    private

    def tracing? = false

    def first_hit(probe)
      @journal&.write(:elsewhere, probe: probe) if $$ != @owner
    end
    # rubocop:enable Style/SpecialGlobalVars
  end
end
