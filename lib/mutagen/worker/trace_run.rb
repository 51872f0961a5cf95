# frozen_string_literal: true

require_relative "class_usage"
require_relative "test_run"

module MutagenWorker
  # A run with no mutant that records what each test reaches. It may run a test twice in a row: a probe whose count
  # then differs is behind a value that is computed once, which later tests use without reaching the probe.
  class TraceRun < TestRun
    def started(test)
      return start_repeat if @first_counts

      collect_hook_hits
      super
    end

    def finished(failure, repeatable: true)
      stop_copy(failure)
      return finish_repeat if @first_counts

      counts = @recorder.counts
      super
      @first_counts = counts if repeatable && failure.nil? && repeat?(counts)
      !@first_counts.nil?
    end

    def group(tests)
      @hook_probes = []
      @hook_seconds = 0.0
      @hook_turns = 0
      start_hooks
      yield
      collect_hook_hits
      @journal.write(:hooks, tests: Journal::Numbers.new(@known_as.values_at(*tests).compact),
                             probes: Journal::Numbers.new(@hook_probes), seconds: @hook_seconds, turns: @hook_turns)
    end

    private

    def before_tests
      @program.record_setup
      @features = $LOADED_FEATURES.dup
      @usage = ClassUsage.new
      @repeat_seconds = 0.0
      @repeats = Hash.new(0)
    end

    def summary = { operands: @recorder.operands, loaded: required_late }

    # A file given to `load` is meant to run each time, so it is no use loading it ahead.
    def required_late
      required = ($LOADED_FEATURES - @features).select { |path| File.exist?(path) }
      @program.sources.drain_loaded & required.map { |path| File.realpath(path).b }
    end

    def observations = super.merge(turns: LOOP_BUDGET.turns, classes: @usage.drain)

    def budget_for(_index) = []

    def start_hooks
      super
      @hooks_began = Clock.now
    end

    def collect_hook_hits
      @hook_seconds += Clock.now - @hooks_began
      @hook_turns += LOOP_BUDGET.turns
      @hook_probes.concat(@recorder.drain[:probes].list)
    end

    # Every test while that is cheap; after that, only those that reach something new.
    def repeat?(counts)
      allowance = @order[:trace][:repeat_seconds]
      return false if allowance.nil?

      probes = counts.keys
      return false if @repeat_seconds > allowance && probes.all? { |probe| @repeats[probe].positive? }

      probes.each { |probe| @repeats[probe] += 1 }
      true
    end

    def start_repeat
      @journal.write(:repeating)
      prepare(@last)
    end

    def finish_repeat
      seconds = Clock.now - @started_at
      counts = @recorder.counts
      @recorder.drain
      changed = counts == @first_counts ? [] : differing(counts, @first_counts)
      @journal.write(:repeated, seconds: seconds, changed: Journal::Numbers.new(changed))
      @repeat_seconds += seconds
      @first_counts = nil
      start_hooks
      false
    end

    def differing(counts, others) = (counts.keys | others.keys).reject { |probe| counts[probe] == others[probe] }
  end
end
