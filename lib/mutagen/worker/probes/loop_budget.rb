# frozen_string_literal: true

require_relative "../clock"

module MutagenWorker
  # Counts the iterations of loops that may never end. A test is a runaway only when it has passed both its allowance of
  # iterations and its CPU time, since a loop that is merely much longer may still pass. A loop whose data keeps growing
  # would take minutes to get there, so one that keeps slowing down has a smaller allowance.
  class LoopBudget
    UNLIMITED = 2**61
    ITERATIONS_BETWEEN_CHECKS = 256
    # The clock starts this far into the allowance, so that it leaves out any set-up that came before the loop.
    UNTIMED_PART = 50
    # The pace is taken each time the count has grown by a quarter. One slow stretch may be a garbage collection.
    STRETCH = 4
    SLOWDOWN = 4
    SLOW_STRETCHES = 3

    attr_reader :iterations
    attr_writer :on_runaway

    def initialize
      restart
    end

    def restart(allowance = UNLIMITED, cpu_seconds = 0, slowing_allowance = UNLIMITED)
      @iterations = 0
      @allowance = allowance
      @next_check = allowance / UNTIMED_PART
      @cpu_seconds = cpu_seconds
      @slowing_allowance = slowing_allowance
      @deadline = @last_check = nil
      @paces = []
    end

    def tick
      check if (@iterations += 1) > @next_check
      nil
    end

    private

    def check
      now = Clock.cpu
      @deadline ||= now + @cpu_seconds
      note_pace(now)
      end_of_stretch = [@iterations + (@iterations / STRETCH), @allowance].min
      @next_check = [end_of_stretch, @iterations + ITERATIONS_BETWEEN_CHECKS].max
      @on_runaway.call(@iterations) if now > @deadline && @iterations > (slowing? ? @slowing_allowance : @allowance)
    end

    def note_pace(now)
      @paces << ((now - @last_check[0]) / (@iterations - @last_check[1])) if @last_check
      @last_check = [now, @iterations]
    end

    def slowing?
      recent = @paces.last(SLOW_STRETCHES)
      recent.size == SLOW_STRETCHES && recent == recent.sort && recent.first > @paces.first * SLOWDOWN
    end
  end
end
