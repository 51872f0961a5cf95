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
      @channel.reply(failure: @program.failure_for(e).to_h)
    end

    private

    def serve
      settle
      while (command = @channel.receive)
        command[:warm] ? warm : @channel.reply(carry_out(command[:order]))
      end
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
      Child.new(@program, order, @number).run { |child| child.run_tests } unless pid
      ending = @forker.supervise(pid)
      if @program.app.databases? && ending[:exit_status] != Forker::CLEAN
        @forker.aside { @program.app.reset_slot(@number) }
      end
      ending
    end
  end
end
