# frozen_string_literal: true

require_relative "../forker"
require_relative "test_run"
require_relative "trace_run"

module MutagenWorker
  # Carries out one task in a process of its own: turns its mutant on, if it has one, runs its tests, and exits.
  class Child
    # See Mutagen::Processes::Launcher.
    SHOWN_OUTPUT = 9

    def initialize(program, task, slot)
      @program = program
      @task = task
      @slot = slot
      @journal = Journal.new(task[:journal])
      @pid = Process.pid
    end

    # All of it, for a child of a slot. Never returns.
    def run
      start
      run_tests
      leave
    rescue Exception => e # rubocop:disable Lint/RescueException -- `exit` escapes both frameworks
      abandon(e)
    end

    def start
      @program.observer.changes.start(**@task[:changes])
      @task[:trace] ? start_tracing : activate
      @program.invite_spawned(@journal, @task)
    end

    def run_tests(rebooted: false)
      MutagenWorker.run_hooks(:before_mutant, @slot) unless @task[:trace]
      tests = rebooted ? find_tests_again : @task[:tests].map { |index| [index, index] }
      (@task[:trace] ? TraceRun : TestRun).new(@program, @task, @journal).call(tests)
    end

    def fresh? = @task[:pause] == :start

    # at_exit hooks are skipped, as they belong to a whole run of the suite.
    def leave(status = @program.app.dirty? ? Forker::DIRTY : Forker::CLEAN)
      $stdout.flush if @program.manifest[:show_output]
    ensure
      exit!(status)
    end

    def abandon(error)
      # A test's own fork may unwind to here, and has no verdict to give.
      leave(error.is_a?(SystemExit) ? error.status : 1) if Process.pid != @pid
      @program.seal_changes(@journal)
      @journal.write(:abandoned, failure: @program.failure_for(error).to_h, **MutagenWorker.recorder.drain)
    ensure
      leave(Forker::DIRTY)
    end

    private

    def start_tracing = Tracer.new(@program.manifest[:probe_count]).attach(@journal)

    def activate
      switch = MutagenWorker.recorder.attach(@journal)
      switch.activate(@task[:switches])
      @program.sources.splice(@task[:splices], @journal)
      @program.skip(@task[:skipped_files])
      show_output if @program.manifest[:show_output] && (@task[:switches].any? || @task[:splices].any?)
      limit_loops(switch)
    end

    def limit_loops(switch)
      LOOP_BUDGET.restart(*@program.plan[:setup_budget])
      LOOP_BUDGET.on_runaway = lambda do |iterations|
        # A test's own fork may be meant to loop until the test kills it.
        next LOOP_BUDGET.restart if Process.pid != @pid

        @journal.write(:runaway, iterations: iterations, **switch.drain)
        leave(Forker::DIRTY)
      end
    end

    def show_output
      terminal = IO.for_fd(SHOWN_OUTPUT, "w", autoclose: false)
      [$stdout, $stderr].grep(IO).each { |stream| stream.reopen(terminal).sync = true }
    end

    # Pairs of a test's index in this process and its index in the first boot. A mutant can change which tests get
    # defined; then the plan is void, and the tests as they now stand run in their usual order.
    def find_tests_again
      keys = @program.framework.keys
      planned = @program.first_boot[:keys]
      return find_planned(keys, planned) if (keys - planned).empty? && (@program.expected_keys - keys).empty?

      @journal.write(:reshaped)
      indexes = planned.each_with_index.to_h
      wanted = @task[:tests].to_h { |index| [index, true] }
      pairs = keys.each_with_index.map { |key, here| [here, indexes[key]] }
      pairs.select { |_, index| index.nil? || wanted[index] }
    end

    def find_planned(keys, planned)
      here = keys.each_with_index.to_h
      @task[:tests].map { |index| [here.fetch(planned[index]), index] }
    end
  end
end
