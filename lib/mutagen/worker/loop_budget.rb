# frozen_string_literal: true

require_relative "clock"

module MutagenWorker
  # Counts the turns of loops that may never end. A test is a runaway only when it has passed both its allowance of
  # turns and its CPU time, since a loop that is merely much longer may still pass.
  class LoopBudget
    UNLIMITED = 2**61
    TURNS_BETWEEN_CHECKS = 256

    attr_reader :turns
    attr_writer :on_runaway

    def initialize
      restart
    end

    def restart(allowance = UNLIMITED, cpu_seconds = 0)
      @turns = 0
      @next_check = allowance
      @deadline = Clock.cpu + cpu_seconds
    end

    def tick
      check if (@turns += 1) > @next_check
      nil
    end

    private

    def check
      @next_check = @turns + TURNS_BETWEEN_CHECKS
      @on_runaway.call(@turns) if Clock.cpu > @deadline
    end
  end
end
