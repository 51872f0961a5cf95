# frozen_string_literal: true

require_relative "minitest_plugins"
require_relative "test_files"

module MutagenWorker
  module Frameworks
    # Loads a Minitest 5 or 6 suite, and runs any of its tests in any order.
    class Minitest
      Test = Struct.new(:runnable, :name, :key)

      # Runs the tests of a `parallelize_me!` class at once, on this thread.
      module InlineExecutor
        def self.<<(job)
          runnable, name, reporter = job
          reporter.prerecord(runnable, name)
          # Plugins for Minitest 5 wrap this method.
          wrapped = ::Minitest.respond_to?(:run_one_method)
          reporter.record(wrapped ? ::Minitest.run_one_method(runnable, name) : runnable.new(name).run)
        end

        def self.size = 1
      end

      # The reporter for one class's tests.
      class Reporter
        def initialize(listener, indexes)
          @listener = listener
          @indexes = indexes
        end

        def prerecord(runnable, name)
          @runnable = runnable
          @name = name.to_s
          @index = @indexes[@name]
          @listener.started(@index) if @index
        end

        def record(result)
          failure = failure_of(result)
          index = @index
          @index = nil
          if index
            InlineExecutor << [@runnable, @name, self] if @listener.finished(failure)
          elsif failure
            @listener.hook_failed(failure)
          end
          throw self if @listener.stopped?
        end

        def passed? = true

        # Benchmarks print to it.
        def io = $stdout

        def synchronize = yield

        private

        def failure_of(result)
          return if result.passed? || result.skipped?

          failure = result.failure
          Failure.from(failure.is_a?(::Minitest::UnexpectedError) ? failure.error : failure)
        end
      end

      def initialize(manifest)
        @manifest = manifest
        @files = TestFiles.new(manifest) { runnables }
      end

      def load(skipped)
        @files.extend_load_path
        require "minitest"
        # Autorun's at_exit would run the whole suite in any fork that a test makes.
        ::Minitest.class_variable_set(:@@installed_at_exit, true) # rubocop:disable Style/ClassVars
        ::Minitest.seed = seed if ::Minitest.respond_to?(:seed=)
        yield
        @files.load(skipped)
        MinitestPlugins.start(seed)
      end

      def seed = ENV.fetch("SEED", 1).to_i

      def keys = tests.map(&:key)

      def describe = { tests: tests.map { |test| describe_test(test) }, shuffled: !ENV.key?("SEED") }

      def with_suite_hooks
        tests
        ::Minitest.parallel_executor = InlineExecutor
        yield
      end

      def own_last_hooks? = false

      def warm = nil

      def run(indexes, listener)
        indexes.chunk_while { |one, other| tests[one].runnable.equal?(tests[other].runnable) }.each do |chunk|
          break if listener.stopped?

          listener.group(chunk) { run_class(chunk, listener) }
        end
      end

      private

      def runnables = ::Minitest::Runnable.runnables

      # In the order that Minitest would choose with this seed.
      def tests
        @tests ||= begin
          names = @files.class_keys
          Random.srand(seed)
          runnables.shuffle.partition { |runnable| !parallel?(runnable) }.flatten(1).flat_map do |runnable|
            runnable.runnable_methods.map do |name|
              Test.new(runnable, name.to_s, "#{names[runnable]}##{name}")
            end
          end
        end
      end

      def parallel?(runnable)
        %i[run_order test_order].any? { |name| runnable.respond_to?(name) && runnable.public_send(name) == :parallel }
      end

      def describe_test(test)
        { key: test.key, name: "#{test.runnable.name}##{test.name}", **@files.place_of(test.runnable, test.name) }
      end

      # Through the class's own runner, which plugins wrap for their class-level hooks.
      def run_class(indexes, listener)
        runnable = tests[indexes.first].runnable
        by_name = indexes.to_h { |index| [tests[index].name, index] }
        choose_methods(runnable, by_name.keys)
        reporter = Reporter.new(listener, by_name)
        catch(reporter) { runnable.public_send(runnable.respond_to?(:run_suite) ? :run_suite : :run, reporter, {}) }
      end

      def choose_methods(runnable, names)
        unless runnable.instance_variable_defined?(:@mutagen_methods)
          runnable.singleton_class.prepend(Module.new { def runnable_methods = @mutagen_methods || super })
        end
        runnable.instance_variable_set(:@mutagen_methods, names)
      end
    end
  end
end
