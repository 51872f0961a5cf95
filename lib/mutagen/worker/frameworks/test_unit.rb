# frozen_string_literal: true

require_relative "test_files"

module MutagenWorker
  module Frameworks
    # Loads a Test::Unit suite, and runs any of its tests in any order.
    class TestUnit
      # `classes` are those whose `startup` and `shutdown` surround it, outermost first.
      Test = Struct.new(:sample, :classes)

      def initialize(manifest)
        @files = TestFiles.new(manifest) { ::Test::Unit::TestCase::DESCENDANTS }
      end

      def load(skipped)
        @files.extend_load_path
        require "test/unit"
        require "test/unit/collector/descendant"
        require "test/unit/ui/testrunnermediator"
        ::Test::Unit::AutoRunner.need_auto_run = false
        yield
        @files.load(skipped)
      end

      def seed = 1

      def keys
        @keys ||= @files.class_keys.then do |names|
          tests.map { |test| "#{names[test.sample.class]}##{test.sample.local_name}" }
        end
      end

      def describe
        described = tests.map(&:sample).zip(keys).map do |test, key|
          { key: key, name: "#{test.class.name}##{test.local_name}", **@files.place_of(test.class, test.method_name) }
        end
        { tests: described, shuffled: tests.any? { |test| test.sample.class.test_order == :random } }
      end

      def with_suite_hooks
        tests
        ::Test::Unit.run_at_start_hooks
        yield
        ::Test::Unit.run_at_exit_hooks
      end

      def own_last_hooks? = false

      def warm = nil

      def run(indexes, listener)
        by_class(indexes, 0) do |chunk|
          listener.group(chunk) { run_class(chunk, 0, listener) } unless listener.stopped?
        end
      end

      private

      def tests
        @tests ||= begin
          Random.srand(seed)
          tests_in(::Test::Unit::Collector::Descendant.new.collect, [])
        end
      end

      def tests_in(suite, classes)
        classes += [suite.test_case].compact
        suite.tests.flat_map do |test|
          test.is_a?(::Test::Unit::TestSuite) ? tests_in(test, classes) : [Test.new(test, classes)]
        end
      end

      def by_class(indexes, depth, &block)
        indexes.chunk_while { |one, other| tests[one].classes[depth] == tests[other].classes[depth] }.each(&block)
      end

      def run_class(indexes, depth, listener)
        klass = tests[indexes.first].classes[depth]
        return indexes.each { |index| run_test(index, listener) } unless klass

        hook(listener) { klass.startup }
        by_class(indexes, depth + 1) { |chunk| run_class(chunk, depth + 1, listener) unless listener.stopped? }
        hook(listener) { klass.shutdown }
      end

      def hook(listener)
        yield
      rescue StandardError, ScriptError => e
        listener.hook_failed(Failure.from(e))
      end

      def run_test(index, listener)
        until listener.stopped?
          listener.started(index)
          break unless listener.finished(failure_of(tests[index].sample))
        end
      end

      # In a new instance, as one keeps its variables and its outcome.
      def failure_of(sample)
        test = sample.class.new(sample.method_name)
        test.assign_test_data(sample.data_label, sample.data) if sample.data_label
        result = ::Test::Unit::TestResult.new
        test.run(result) { nil }
        return if result.passed?

        fault = result.faults.find(&:critical?)
        return Failure.from(fault.exception) if fault.respond_to?(:exception)

        Failure.from(::Test::Unit::AssertionFailedError.new(fault.message).tap { _1.set_backtrace(fault.location) })
      end
    end
  end
end
