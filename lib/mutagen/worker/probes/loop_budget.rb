# frozen_string_literal: true

require_relative "../clock"

module MutagenWorker
  # Counts the iterations of loops that may never end. A test is a runaway only when it has passed both its allowance of
  # iterations and its CPU time, since a loop that is merely much longer may still pass.
  class LoopBudget
    UNLIMITED = 2**61
    ITERATIONS_BETWEEN_CHECKS = 256
    # The clock starts this far into the allowance, so that it leaves out any set-up that came before the loop.
    UNTIMED_PART = 50

    attr_reader :iterations
    attr_writer :on_runaway

    def initialize
      restart
    end

    def restart(allowance = UNLIMITED, cpu_seconds = 0)
      @iterations = 0
      @allowance = allowance
      @next_check = allowance / UNTIMED_PART
      @cpu_seconds = cpu_seconds
      @deadline = nil
    end

    def tick
      check if (@iterations += 1) > @next_check
      nil
    end

    private

    def check
      @next_check = [@iterations + ITERATIONS_BETWEEN_CHECKS, @allowance].max
      @deadline ||= Clock.cpu + @cpu_seconds
      @on_runaway.call(@iterations) if @iterations > @allowance && Clock.cpu > @deadline
    end
  end
end
