# frozen_string_literal: true

require_relative "loop_budget"

# What instrumented code calls. A probe that is not armed costs one array read; an armed one goes to the recorder,
# which is a Tracer or a Switch.
module MutagenWorker
  ARMED = [] # rubocop:disable Style/MutableConstant -- a constant is the fastest thing to read

  class << self
    attr_accessor :recorder

    # The branch that the site should take, or nil for the original.
    def hit(probe) = @recorder.hit(probe)

    def compared(probe, left, right) = @recorder.compared(probe, left, right)

    def computed(probe, left, right, neutral) = @recorder.computed(probe, left, right, neutral)

    def decided(probe, outcome) = @recorder.decided(probe, outcome)

    def tick = LOOP_BUDGET.tick
  end

  LOOP_BUDGET = LoopBudget.new
end
