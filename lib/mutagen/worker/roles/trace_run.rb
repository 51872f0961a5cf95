# frozen_string_literal: true

require_relative "test_run"

module MutagenWorker
  # A run with no mutant that records what each test reaches. If the task gives it time, it runs each test twice in a
  # row, and journals the probes whose counts differed (see plan/trace/repeats.rs).
  class TraceRun < TestRun
    def started(test)
      return start_repeat if @first_counts

      collect_hook_hits
      super
    end

    def finished(failure, repeatable: true)
      end_test(failure)
      return finish_repeat if @first_counts

      counts = @recorder.counts
      super
      @first_counts = counts if repeatable && failure.nil? && @repeat_seconds < @task[:trace][:repeat_seconds]
      !@first_counts.nil?
    end

    def group(tests)
      @hook_probes = []
      @hook_uses = []
      @hook_seconds = 0.0
      @hook_iterations = 0
      start_hooks
      yield
      collect_hook_hits
      @journal.write(:hooks, tests: Journal::Numbers.new(@known_as.values_at(*tests).compact), seconds: @hook_seconds,
                             probes: Journal::Numbers.new(@hook_probes), iterations: @hook_iterations,
                             uses: @hook_uses)
    end

    def sharing(objects) = LastingObjects.current.note(objects)

    private

    def before_tests
      @program.record_setup
      seal_changes
      @features = $LOADED_FEATURES.dup
      @repeat_seconds = 0.0
    end

    def after_tests
      @program.observer.record_symbols(@journal)
      LastingObjects.current.note_held
    end

    def summary = { uses: Uses.drain, operands: @recorder.operands, loaded: required_late }

    # A file given to `load` is meant to run each time, so it is no use loading it ahead.
    def required_late
      required = ($LOADED_FEATURES - @features).select { |path| File.exist?(path) }
      @program.sources.drain_loaded & required.map { |path| File.realpath(path).b }
    end

    def observations = super.merge(iterations: LOOP_BUDGET.iterations)

    def budget_for(_index) = []

    def start_hooks
      super
      @hooks_began = Clock.now
    end

    def collect_hook_hits
      @hook_seconds += Clock.now - @hooks_began
      @hook_iterations += LOOP_BUDGET.iterations
      drained = @recorder.drain
      @hook_probes.concat(drained[:probes].list)
      @hook_uses |= drained[:uses]
    end

    def start_repeat
      @journal.write(:repeating)
      prepare(@last)
    end

    def finish_repeat
      seconds = Clock.now - @started_at
      counts = @recorder.counts
      seal_changes
      uses = @recorder.drain[:uses]
      changed = counts == @first_counts ? [] : differing(counts, @first_counts)
      @journal.write(:repeated, seconds: seconds, changed: Journal::Numbers.new(changed), uses: uses)
      @repeat_seconds += seconds
      @first_counts = nil
      start_hooks
      false
    end

    def differing(counts, others) = (counts.keys | others.keys).reject { |probe| counts[probe] == others[probe] }
  end
end
