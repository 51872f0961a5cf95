# frozen_string_literal: true

require_relative "clock"

module MutagenWorker
  # Counts the turns of loops that may never end. A test is a runaway only when it has passed both its allowance of
  # turns and its CPU time, since a loop that is merely much longer may still pass.
  class LoopBudget
    UNLIMITED = 2**61
    TURNS_BETWEEN_CHECKS = 256
    # The clock starts this far into the allowance, so that it leaves out any set-up that came before the loop.
    UNTIMED_PART = 50

    attr_reader :turns
    attr_writer :on_runaway

    def initialize
      restart
    end

    def restart(allowance = UNLIMITED, cpu_seconds = 0)
      @turns = 0
      @allowance = allowance
      @next_check = allowance / UNTIMED_PART
      @cpu_seconds = cpu_seconds
      @deadline = nil
    end

    def tick
      check if (@turns += 1) > @next_check
      nil
    end

    private

    def check
      @next_check = [@turns + TURNS_BETWEEN_CHECKS, @allowance].max
      @deadline ||= Clock.cpu + @cpu_seconds
      @on_runaway.call(@turns) if @turns > @allowance && Clock.cpu > @deadline
    end
  end
end
