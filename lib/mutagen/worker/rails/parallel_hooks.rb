# frozen_string_literal: true

module MutagenWorker
  module Rails
    # Runs the blocks that an app gave to `parallelize_setup` and the like, as `bin/rails test` does for its workers.
    module ParallelHooks
      # Active Record's own hooks would make databases under the names that `bin/rails test` uses.
      DATABASE_HOOKS = "active_record/test_databases.rb"

      class << self
        def before_fork = hooks(:before_fork_hooks).each(&:call)

        def setup(number)
          test_case = ::ActiveSupport::TestCase if parallelization
          test_case.parallel_worker_id = number if test_case.respond_to?(:parallel_worker_id=)
          hooks(:after_fork_hooks).each { |hook| hook.call(number) }
        end

        def teardown(number) = hooks(:run_cleanup_hooks).each { |hook| hook.call(number) }

        private

        def parallelization
          ::ActiveSupport::Testing::Parallelization if defined?(::ActiveSupport::Testing::Parallelization)
        end

        def hooks(list)
          return [] unless parallelization.respond_to?(list)

          parallelization.public_send(list).reject { |hook| hook.source_location&.first&.end_with?(DATABASE_HOOKS) }
        end
      end
    end
  end
end
