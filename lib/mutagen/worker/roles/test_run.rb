# frozen_string_literal: true

require_relative "../clock"
require_relative "../probes/calls"
require_relative "../probes/uses"

module MutagenWorker
  # Runs tests through a framework, which calls back for each one, and journals how they went.
  class TestRun
    def initialize(program, task, journal)
      @program = program
      @task = task
      @journal = journal
      @recorder = MutagenWorker.recorder
      @pid = Process.pid
    end

    # Takes pairs of a test's index in this process and the index that the controller knows it by, if any.
    def call(tests)
      @known_as = tests.to_h
      before_tests
      @program.randomness.before_tests(@task[:seed])
      Uses.testing = true
      @program.framework.run(tests.map(&:first), self)
      seal_changes
      after_tests
      @journal.write(:done, **summary)
    end

    def stopped? = @stopped

    def started(test)
      @last = @known_as[test]
      @journal.write(:started, test: @last) unless @retrying
      prepare(@last)
    end

    # Returns true to have the test run again.
    def finished(failure, repeatable: true)
      end_test(failure)
      return finish_retry(failure) if @retrying

      seconds = Clock.now - @started_at
      seal_changes
      @journal.write(:finished, seconds: seconds, failure: failure&.to_h, **observations)
      note(failure)
      start_hooks
      @retrying = repeatable && !failure.nil? && seconds < @task[:retry_within]
    end

    # A hook that belongs to no one test failed; the test before it takes the blame.
    def hook_failed(failure)
      @journal.write(:hook_failed, failure: failure.to_h)
      note(failure)
    end

    # Wraps tests that share context hooks.
    def group(_tests) = yield

    # Takes objects that those hooks have made for the tests.
    def sharing(_objects) = nil

    private

    def before_tests
      @journal.write(:setup, **@recorder.drain)
      seal_changes
    end

    def seal_changes = @program.seal_changes(@journal)

    def after_tests = nil

    # Whatever runs from here to the next test.
    def start_hooks = LOOP_BUDGET.restart(*budget_for(nil))

    def finish_retry(failure)
      @journal.write(failure ? :failed_again : :passed_again)
      @retrying = false
    end

    def end_test(failure)
      # A fork that a test made may come back here, and must not speak for this process.
      exit!(failure ? 1 : 0) if Process.pid != @pid
      @program.randomness.after_test
    end

    def summary = @recorder.drain

    def observations = @recorder.drain

    def budget_for(index) = index ? @program.plan[:budgets][index] : @program.plan[:setup_budget]

    def prepare(index)
      @program.randomness.before_test(@task[:seed] + index.to_i)
      LOOP_BUDGET.restart(*budget_for(index))
      @started_at = Clock.now
    end

    def note(failure)
      return unless failure

      warn(failure.message, *failure.frames) if @program.manifest[:show_output]
      @stopped = true if @task[:fail_fast]
    end
  end
end
