# frozen_string_literal: true

require_relative "clock"

module MutagenWorker
  # Counts the turns of loops that may never end. A loop is a runaway only when it has passed its allowance of turns
  # and then burnt the grace time too, since a loop that is merely much longer may still pass its test.
  class LoopBudget
    UNLIMITED = 2**61
    TURNS_BETWEEN_CHECKS = 256

    attr_reader :turns
    attr_writer :on_runaway

    def initialize
      restart
    end

    def restart(allowance = UNLIMITED, grace_seconds = 0)
      @turns = 0
      @next_check = allowance
      @grace_seconds = grace_seconds
      @deadline = nil
    end

    def tick
      check if (@turns += 1) > @next_check
      nil
    end

    private

    def check
      @next_check = @turns + TURNS_BETWEEN_CHECKS
      @deadline ||= Clock.cpu + @grace_seconds
      @on_runaway.call(@turns) if Clock.cpu > @deadline
    end
  end
end
