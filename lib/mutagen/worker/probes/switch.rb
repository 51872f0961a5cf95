# frozen_string_literal: true

require_relative "recorder"

module MutagenWorker
  # The recorder while mutants are judged: it turns a site to its mutant, and notes which units ran, since a
  # cached verdict depends on them.
  class Switch < Recorder
    def initialize(method_probes)
      super()
      @ran = []
      @branches = {}
      ARMED.clear
      method_probes.each { |probe| ARMED[probe] = true }
    end

    # Takes pairs of a probe and its branch. Only a pool has more than one.
    def activate(switches)
      @branches = switches.to_h
      @branches.each_key { |probe| ARMED[probe] = true }
    end

    def hit(probe)
      branch = @branches[probe]
      return reach(branch) if branch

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

    def reach(branch)
      @reached ||= @journal.write(:in_effect)
      branch
    end
  end
end
