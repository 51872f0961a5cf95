# frozen_string_literal: true

require_relative "rspec_batch"

module MutagenWorker
  module Frameworks
    # Loads an RSpec suite as the `rspec` command does, and runs any of its examples in any order.
    class Rspec
      SEED = 1

      def initialize(manifest)
        @manifest = manifest
        @errors = []
      end

      def load(skipped)
        require "rspec/core"
        # RSpec looks for its default path only under this name.
        $PROGRAM_NAME = "rspec"
        ::RSpec::Core::Runner.disable_autorun!
        configure
        yield
        load_spec_files(skipped)
        raise_first_error
        ::RSpec.world.announce_filters
        ::RSpec::Core::ExampleGroup.singleton_class.prepend(RspecBatch::Ordering)
      end

      def seed = configuration.seed

      def keys = examples.map(&:id)

      def describe
        focus = ::RSpec.world.inclusion_filter
        { tests: examples.map { |example| describe_example(example) },
          shuffled: configuration.seed_used? ? configuration.seed == SEED : false,
          browser_tests: ::RSpec.world.example_count - examples.size,
          filter: focus.empty? ? nil : focus.description }
      end

      def with_suite_hooks
        configuration.reporter.start(examples.size)
        configuration.with_suite_hooks do
          raise_first_error
          yield
        end
        raise_first_error
      end

      def own_last_hooks?
        hooks = configuration.instance_variable_get(:@after_suite_hooks) || []
        files = hooks.filter_map { |hook| hook.block.source_location&.first }
        files.any? { |file| File.expand_path(file).match?(%r{\A#{Regexp.escape(@manifest[:root])}/(?!vendor/)}) }
      end

      # What the first failure in a process would have to load.
      def warm
        return unless defined?(::RSpec::Expectations)

        ::RSpec::Support::Differ.new.diff({ a: 1 }, { a: 2 })
        ::RSpec::Expectations::ExpectationTarget.new([1]).to(::RSpec::Matchers::BuiltIn::Eq.new([2]))
      rescue ScriptError, StandardError, ::RSpec::Expectations::ExpectationNotMetError => e
        Failure.from(e)
      end

      def run(indexes, listener)
        remaining = indexes.dup
        until remaining.empty? || listener.stopped?
          batch = RspecBatch.new(listener, @errors)
          remaining.shift while remaining.any? && batch.add(examples[remaining.first], remaining.first)
          batch.run(configuration.reporter)
        end
      end

      private

      def configuration = ::RSpec.configuration

      def configure
        # Every process must agree on the usual order, but `--seed` would make a defined order random.
        configuration.ordering_manager.instance_variable_set(:@seed, SEED)
        # A formatter would empty the file that it writes to.
        %i[add_formatter formatter=].each { |name| configuration.define_singleton_method(name) { |*| nil } }
        collect_errors
        options = ::RSpec::Core::ConfigurationOptions.new(@manifest[:test_files] || [])
        ::RSpec::Core::Runner.new(options).configure($stderr, $stdout)
        raise_first_error
        configuration.force(fail_fast: nil, dry_run: false)
      end

      # RSpec walks the `uniq` of the list. That is made lazy, as a loader's child may be forked while a file loads, and
      # then has more to skip.
      def load_spec_files(skipped)
        files = configuration.files_to_run.reject { |file| left_out?(file) }
        files.define_singleton_method(:uniq) { super().lazy.reject { |file| skipped[File.expand_path(file)] } }
        configuration.files_to_run = files
        configuration.load_spec_files
      end

      # RSpec prints errors from outside examples and carries on.
      def collect_errors
        errors = @errors
        ::RSpec::Core::Reporter.prepend(Module.new do
          define_method(:notify_non_example_exception) do |error, context|
            ours = ::RSpec.world.equal?(Rspec.world)
            ours ? errors << Failure.from(error) : super(error, context)
          end
        end)
        Rspec.world = ::RSpec.world
      end

      class << self
        # Specs of RSpec extensions run sandboxed worlds of their own.
        attr_accessor :world
      end

      def raise_first_error
        raise Program::Failed, @errors.first if @errors.any?
      end

      def left_out?(file) = @manifest[:left_out].any? { |folder| File.expand_path(file).start_with?(folder) }

      def examples = @examples ||= ::RSpec.world.ordered_example_groups.flat_map { |group| examples_in(group) }

      def examples_in(group)
        strategy = group.ordering_strategy
        own = strategy.order(group.filtered_examples).reject { |example| needs_browser?(example) }
        own + strategy.order(group.children).flat_map { |child| examples_in(child) }
      end

      def needs_browser?(example)
        @manifest[:rails] && !@manifest[:test_files] && (example.metadata[:type] == :system || example.metadata[:js])
      end

      def describe_example(example)
        metadata = example.metadata
        files = metadata.values_at(:file_path, :rerun_file_path).map { |file| File.expand_path(file, @manifest[:root]) }
        { key: example.id, name: metadata[:full_description].to_s.scrub.strip, files: files.uniq,
          line: metadata[:line_number].to_i }
      end
    end
  end
end
