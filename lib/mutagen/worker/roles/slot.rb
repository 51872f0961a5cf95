# frozen_string_literal: true

require_relative "child"

module MutagenWorker
  # Owns one job's databases, runs the suite hooks once, and forks a child for each order.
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
      @program.in_slot(@number) { serve }
    rescue Exception => e # rubocop:disable Lint/RescueException -- a hook may call `abort`
      failure = @program.failure_for(e).to_h
    ensure
      @program.record_setup(@teardown_journal) if @teardown_journal
      @channel.reply(failure ? { failure: failure } : { ready: true })
    end

    private

    def serve
      settle
      while (command = @channel.receive)
        case command
        in { order: } then carry_out(order)
        in { warm: true } then warm
        in { finish: path } then return trace_teardown(path)
        end
      end
    end

    def trace_teardown(path)
      @teardown_journal = Journal.new(path)
      Tracer.new(@program.manifest[:probe_count]).attach(@teardown_journal)
    end

    def settle
      @program.app.checkpoint(@number)
      @program.record_setup
      @channel.reply(ready: true)
    end

    def warm
      @program.warm { nil }
      settle
      Switch.new(@program.manifest[:method_probes]).attach(nil)
      # Children then start with an old, tidy heap, and copy few of its pages.
      3.times { GC.start }
    end

    def carry_out(order)
      pid = @forker.branch("child #{order[:title]}")
      pid ? @forker.supervise(pid, @number) : Child.new(@program, order, @number).run
    end
  end
end
