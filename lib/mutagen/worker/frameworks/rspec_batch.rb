# frozen_string_literal: true

module MutagenWorker
  module Frameworks
    # Examples that one run of a top-level group can reach in the order wanted. RSpec runs a group's own examples
    # and then its children, so any other order takes several batches, each with its context hooks.
    class RspecBatch
      # Stands in for a group's ordering strategy, which RSpec asks for the examples and the children to run.
      Branch = Struct.new(:group, :examples, :children, :batch) do
        def order(items) = items.equal?(group.children) ? batch.each_of(children) : batch.each_example(examples)
      end

      # Prepended to every example group.
      module Ordering
        def ordering_strategy = RspecBatch.running&.branch_for(self) || super
      end

      class << self
        attr_accessor :running
      end

      def initialize(listener, hook_failures)
        @listener = listener
        @hook_failures = hook_failures
        @branches = {}.compare_by_identity
        @waiting = {}.compare_by_identity
        @open = []
      end

      # False if the example has to wait for the next batch.
      def add(example, index)
        path = example.example_group.parent_groups.reverse
        return false unless fits?(path)

        [nil, *path].each_cons(2) { |parent, group| open_branch(parent, group) unless @branches.key?(group) }
        @branches[path.last].examples << example
        @waiting[example] = index
        @open = path
        true
      end

      def run(reporter)
        self.class.running = self
        @listener.group(@waiting.values) do
          @open.first.run(reporter)
          report_bypassed
          report_hook_failures
        end
      end

      def branch_for(group) = @branches[group]

      def each_of(items)
        Enumerator.new do |yielder|
          items.each do |item|
            report_hook_failures
            yielder << item unless @listener.stopped?
          end
        end
      end

      def each_example(examples)
        Enumerator.new do |yielder|
          each_of(examples).each do |example|
            run_example(example) { yielder << example }
          end
        end
      end

      private

      def fits?(path)
        return true if @open.empty?
        return false unless path.first.equal?(@open.first)
        return false if path.any? { |group| @branches.key?(group) && !@open.include?(group) }

        !@branches.key?(path.last) || @branches[path.last].children.empty?
      end

      def open_branch(parent, group)
        @branches[group] = Branch.new(group, [], [], self)
        @branches[parent].children << group if parent
      end

      def run_example(example)
        index = @waiting.delete(example)
        @listener.sharing(example.example_group.before_context_ivars.values)
        again = true
        while again
          @listener.started(index)
          yield
          again = @listener.finished(failure_of(example))
          # An example remembers its failure.
          example.instance_variable_set(:@exception, nil) if again
        end
      end

      def failure_of(example)
        case example.execution_result.status
        when :passed, :pending then nil
        when :failed then Failure.from(example.exception)
        else Failure.new("RSpec stopped before it ran this example")
        end
      end

      # A before(:context) hook that fails or skips settles its examples without running them.
      def report_bypassed
        @waiting.each do |example, index|
          break if @listener.stopped?

          @listener.started(index)
          @listener.finished(failure_of(example), repeatable: false)
        end
      end

      def report_hook_failures
        @listener.hook_failed(@hook_failures.shift) until @hook_failures.empty?
      end
    end
  end
end
