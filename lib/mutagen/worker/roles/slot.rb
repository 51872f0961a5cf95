# frozen_string_literal: true

require_relative "priming"
require_relative "../threads"
require_relative "child"

module MutagenWorker
  # Owns one job's databases, runs the suite hooks once, and forks a child for each task.
  class Slot
    def initialize(program, channel, number)
      @program = program
      @channel = channel
      @number = number
      @forker = Forker.new(program.app, channel)
    end

    def run
      [$stdout, $stderr].each { |stream| stream.reopen(File::NULL, "w") if stream.is_a?(IO) && !stream.closed? }
      MutagenWorker.recorder.attach(@program.setup_journal)
      @program.in_slot(@number) do
        settle(@program.setup_journal)
        serve
      end
    rescue Exception => e # rubocop:disable Lint/RescueException -- a hook may call `abort`
      failure = @program.failure_for(e).to_h
    ensure
      @program.observer.changes.seal
      @program.record_setup(@teardown_journal) if @teardown_journal
      @channel.reply(failure ? { failure: failure } : { ready: true })
    end

    # In a fork of a warm slot. Never returns.
    def run_primed(tests, journal, changes)
      @program.observer.changes.start(**changes)
      Tracer.new(@program.manifest[:probe_count]).attach(journal)
      MutagenWorker.run_hooks(:before_mutant, @number)
      threads = Threads.origins
      Priming.call(@program.framework, tests)
      raise "a test left a thread running" if (Threads.origins - threads).any?

      prepare_for_mutants(journal)
      serve
    rescue Exception => e # rubocop:disable Lint/RescueException -- a test may call `exit`
      @channel.reply(failure: @program.failure_for(e).to_h)
    ensure
      exit!(0)
    end

    private

    def serve
      while (command = @channel.receive)
        case command
        in { task: } then carry_out(task)
        in { warm: true } then warm
        in { prime: tests, journal:, channel:, changes: } then start_primed(tests, journal, channel, changes)
        in { finish: path } then return trace_teardown(path)
        end
      end
    end

    def trace_teardown(path)
      @teardown_journal = Journal.new(path)
      @teardown_journal.write(:own_last_hooks) if @program.framework.own_last_hooks?
      Tracer.new(@program.manifest[:probe_count]).attach(@teardown_journal)
    end

    def settle(journal)
      @program.app.checkpoint(@number)
      @program.observer.changes.seal
      @program.record_setup(journal)
      @channel.reply(threads: Threads.origins, shared: @program.shared_state)
    end

    def warm
      @program.warm { nil }
      prepare_for_mutants(@program.setup_journal)
    end

    def prepare_for_mutants(journal)
      settle(journal)
      Switch.new(@program.manifest[:method_probes]).attach(nil)
      # Three collections make every object old, so that a child's own leave the shared pages alone.
      3.times { GC.start }
    end

    def start_primed(tests, journal, channel, changes)
      pid = @forker.branch("slot #{@number} primed")
      Slot.new(@program, Channel.new(channel), @number).run_primed(tests, Journal.new(journal), changes) unless pid
      @channel.reply(ready: true)
    end

    def carry_out(task)
      pid = @forker.branch("child #{task[:title]}")
      pid ? @forker.supervise(pid, @number) : Child.new(@program, task, @number).run
    end
  end
end
