# frozen_string_literal: true

require_relative "probes/spy"

module MutagenWorker
  # Ruby reseeds after a fork, yet a mutant and its control must draw the same numbers. So each test gets a seed of its
  # own, unless the project has chosen one, as it loaded or in a hook.
  class Randomness
    SRAND = Random.method(:srand)

    def initialize(framework)
      @framework = framework
      @chosen = nil
      [Kernel, Kernel.singleton_class, Random.singleton_class].each do |owner|
        Spy.before(owner, :srand) { |_, (seed)| @chosen = seed }
      end
    end

    def before_tests(seed)
      # Many helpers pass on the framework's seed, which differs from one plain run to the next.
      @chosen = nil if @chosen == @framework.seed
      SRAND.call(@chosen || seed)
    end

    def before_test(seed)
      @chosen_outside_tests = @chosen
      SRAND.call(seed) unless @chosen
    end

    def after_test = @chosen = @chosen_outside_tests
  end
end
