# frozen_string_literal: true

require_relative "recorder"

module MutagenWorker
  # The recorder while mutants are judged: it turns one site to its mutant, and notes which methods ran, since a
  # cached verdict depends on them.
  class Switch < Recorder
    def initialize(method_probes)
      super()
      @ran = []
      ARMED.clear
      method_probes.each { |probe| ARMED[probe] = true }
    end

    def activate(probe, branch)
      @site = probe
      @branch = branch
      ARMED[probe] = true
    end

    def hit(probe)
      return reach if probe == @site

      ARMED[probe] = nil
      @ran << probe
      first_hit(probe)
      nil
    end

    # Journal fields for what ran since the last call.
    def drain
      ran = @ran
      @ran = []
      ran.each { |probe| ARMED[probe] = true }
      { probes: Journal::Numbers.new(ran), uses: Uses.drain }
    end

    private

    def reach
      @reached ||= @journal.write(:in_effect)
      @branch
    end
  end
end
