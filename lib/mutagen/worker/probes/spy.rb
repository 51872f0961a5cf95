# frozen_string_literal: true

module MutagenWorker
  # Lets a watcher see the calls of a method. The method is replaced where it stands, because Minitest's and Mocha's
  # stubs break on a prepended module, and with `def`, because another Ractor cannot call a method made from a block.
  module Spy
    RACTOR = Ractor
    MAIN = Ractor.current
    WATCHERS = [] # rubocop:disable Style/MutableConstant -- the wrappers find their watchers here
    # Stands for the result of a call that raised or threw.
    FAILED = Object.new.freeze
    OWN_FRAMES = [__dir__, "<internal:"].freeze
    NAME = Module.instance_method(:name)

    class << self
      # The block gets the receiver and the arguments.
      def before(owner, *names, &watcher) = around(owner, names, watcher, nil)

      # The block gets the receiver, the arguments and the result.
      def after(owner, *names, &watcher) = around(owner, names, nil, watcher)

      # As `before`, but also for a method that has a watcher already.
      def also_before(owner, *names, &watcher) = around(owner, names, watcher, nil, again: true)

      # `last` also gets what `first` returned. Names that the owner does not define itself are left alone.
      def around(owner, names, first, last, again: false)
        names.each do |name|
          method = own_method(owner, name)
          next if method.nil? || (!again && method.source_location&.first == __FILE__)

          visibility = %i[public protected private].find { owner.__send__(:"#{_1}_method_defined?", name) }
          WATCHERS << first << last
          wrap(owner, name, method, WATCHERS.size - 2)
          owner.__send__(visibility, name)
        end
      end

      # Bad arguments are for the real method to complain of.
      def tell(index, receiver, arguments, result = nil, earlier = nil)
        WATCHERS[index]&.call(receiver, arguments, result, earlier) if MAIN.equal?(RACTOR.current)
      rescue StandardError
        nil
      end

      # For a watcher: the file whose code called the method.
      def calling_file
        (3..).step(6) do |depth|
          frames = caller_locations(depth, 6) or return ""
          frames.each { |frame| return frame.path if frame.path && !frame.path.start_with?(*OWN_FRAMES) }
        end
      end

      def name_of(mod) = NAME.bind_call(mod)

      private

      # Not that of a prepended module, whose `super` would come back to the wrapper.
      def own_method(owner, name)
        return unless owner.method_defined?(name) || owner.private_method_defined?(name)

        method = owner.instance_method(name)
        prepended = owner.ancestors.take_while { |ancestor| !ancestor.equal?(owner) }
        method = method.super_method while method && prepended.include?(method.owner)
        method if method&.owner.equal?(owner)
      end

      def wrap(owner, name, method, index)
        original = :"__mutagen_#{index}"
        owner.define_method(original, method)
        # Ruby warns of a redefinition unless the method has an alias.
        owner.alias_method(name, name) if owner.instance_method(name) == method
        owner.__send__(:private, original)
        owner.module_eval(<<~RUBY, __FILE__, __LINE__ + 1) # rubocop:disable Style/DocumentDynamicEvalDefinition
          def #{name}(*arguments, &block)
            _result = ::MutagenWorker::Spy::FAILED
            _earlier = ::MutagenWorker::Spy.tell(#{index}, self, arguments)
            _result = #{original}(*arguments, &block)
          ensure
            #{"::MutagenWorker::Spy.tell(#{index + 1}, self, arguments, _result, _earlier)" if WATCHERS[index + 1]}
          end
        RUBY
        owner.__send__(:ruby2_keywords, name)
      end
    end
  end
end
