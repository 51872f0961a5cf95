# frozen_string_literal: true

require_relative "recorder"

module MutagenWorker
  # The recorder for unmutated code: how often each probe ran, and what kinds of input it saw.
  # Operands are tested with `Class === value`, because any method called on them could be the app's or a mock's.
  class Tracer < Recorder
    # The bits of instrument/infection.rs.
    LESS = 1
    EQUAL = 2
    GREATER = 4
    TRUTHY = 8
    FALSY = 16
    OPAQUE = 32
    NEUTRAL = 64
    EFFECTIVE = 128
    RELATIONS = { -1 => LESS, 0 => EQUAL, 1 => GREATER, nil => OPAQUE }.freeze
    OPERANDS_KEPT = 6

    def initialize(probe_count)
      super()
      # Arrays, as a suite can make millions of hits.
      @counts = Array.new(probe_count, 0)
      @inputs = Array.new(probe_count, 0)
      @reached = []
      @pairs_kept = Array.new(probe_count, 0)
      # By probe * OPERANDS_KEPT + the pair's number. An array for each pair would show in a test of allocations.
      @lefts = {}
      @rights = {}
      ARMED.fill(true, 0, probe_count)
    end

    def hit(probe)
      return if (@counts[probe] += 1) > 1

      @reached << probe
      first_hit(probe)
      nil
    end

    def compared(probe, left, right)
      @inputs[probe] |= number?(left) && number?(right) ? RELATIONS[left <=> right] : OPAQUE
      keep_operands(probe, left, right)
    end

    def computed(probe, left, right, neutral)
      return @inputs[probe] |= OPAQUE unless number?(left) && number?(right)

      @inputs[probe] |= same_either_way?(left, right, neutral) ? NEUTRAL : EFFECTIVE
      keep_operands(probe, left, right)
    end

    def decided(probe, outcome)
      @inputs[probe] |= outcome ? TRUTHY : FALSY
    end

    # Hits by probe since the last drain.
    def counts = @reached.to_h { |probe| [probe, @counts[probe]] }

    # Journal fields for what ran since the last call.
    def drain
      probes = @reached
      @reached = []
      inputs = probes.map { |probe| @inputs[probe] }
      # All of them, since a thread may have been stopped between counting a probe and listing it.
      [@counts, @inputs].each { |list| list.fill(0) }
      { probes: Journal::Numbers.new(probes), inputs: Journal::Numbers.new(inputs), uses: Uses.drain }
    end

    def operands = @rights.to_a.map { |key, right| [key / OPERANDS_KEPT, @lefts[key].inspect, right.inspect] }

    private

    def tracing? = true

    # rubocop:disable Style/CaseEquality
    def number?(value) = Integer === value || Float === value
    # rubocop:enable Style/CaseEquality

    # `neutral` is 0 for + and -, and 1 for * and /.
    def same_either_way?(left, right, neutral) = right.abs == neutral || (neutral == 1 && left.zero? && !right.zero?)

    # The app's strings and objects may be private, so they are never kept.
    def printable?(value) = number?(value) || nil.equal?(value) || true.equal?(value) || false.equal?(value)

    def keep_operands(probe, left, right)
      count = @pairs_kept[probe]
      return unless count < OPERANDS_KEPT && printable?(left) && printable?(right)

      key = probe * OPERANDS_KEPT
      free = key + count
      key += 1 until key == free || (@lefts[key] == left && @rights[key] == right)
      return unless key == free

      @lefts[key] = left
      @rights[key] = right
      @pairs_kept[probe] = count + 1
    end
  end
end
