# frozen_string_literal: true

require_relative "../probes/spy"

module MutagenWorker
  # Finds out how another load hook would have compiled a file, such as with frozen string literals. That hook is never
  # given our text, since it may cache what it compiles.
  module CompileOptions
    ISEQ = RubyVM::InstructionSequence

    class << self
      # The block runs the other hooks. Nil if they ask for nothing special.
      def of(path, &other_hooks)
        defined?(::Bootsnap::CompileCache::ISeq::InstructionSequenceMixin) ? bootsnaps(path) : observed(&other_hooks)
      end

      private

      # It compiles nothing when its cache has the file.
      def bootsnaps(path)
        cache = ::Bootsnap::CompileCache::ISeq
        return unless cache.respond_to?(:compiler_selector) && ISEQ.is_a?(cache::InstructionSequenceMixin)

        (cache.compiler_selector&.call(path) || cache.default_compiler).instance_variable_get(:@compile_options)
      end

      def observed
        Spy.before(ISEQ.singleton_class, :compile, :new) { |_, arguments| note(arguments) }
        @watching ||= Spy.also_before(ISEQ.singleton_class, :compile_file) { |_, arguments| note(arguments) }
        @options = nil
        yield && @options
      end

      def note(arguments) = @options = ISEQ.compile_option.merge(arguments.grep(Hash).last || {})
    end
  end
end
