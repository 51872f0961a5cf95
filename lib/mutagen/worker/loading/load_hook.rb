# frozen_string_literal: true

require_relative "compile_options"

module MutagenWorker
  # Gives Ruby other source for a file as it is required or loaded, so that the file on disk is never written.
  module LoadHook
    ISEQ = RubyVM::InstructionSequence
    # Taken early, since a late require may come while a test has faked the file system.
    REALPATH = File.method(:realpath)

    class << self
      # The block gets each file's real path and the path that Ruby asked for. It returns the bytes to run in the
      # file's place, or a Precompiled::Entry, or nil.
      def install(&source_for)
        @source_for = source_for
        step_in_front
        # Bootsnap prepends a hook that never calls super.
        ISEQ.singleton_class.define_singleton_method(:prepend) do |*modules|
          super(*modules).tap { LoadHook.step_in_front }
        end
      end

      # A new module each time, as prepending one again does not move it.
      def step_in_front
        hook = Module.new do
          def load_iseq(path)
            others = -> { super(path) } if defined?(super)
            LoadHook.program_for(path, others)
          end
        end
        Module.instance_method(:prepend).bind_call(ISEQ.singleton_class, hook)
      end

      # `others` calls the hooks behind this one, among which may be our own again.
      def program_for(path, others)
        return others&.call if Thread.current[:mutagen_asking_others] == path

        real_path = REALPATH.call(path)
        source = @source_for.call(real_path.b, path)
        options = source && others && CompileOptions.of(path) { ask(others, path) }
        return source.program if source.respond_to?(:program) && !options
        return ask(others, path) unless (text = source.respond_to?(:text) ? source.text : source)

        compile(text, path, real_path, options)
      end

      def compile(source, path, real_path, options = nil)
        utf8 = ->(text) { text.dup.force_encoding(Encoding::UTF_8) }
        quietly { ISEQ.compile(utf8.call(source), path, utf8.call(real_path), 1, *[options].compact) }
      end

      private

      def ask(others, path)
        Thread.current[:mutagen_asking_others] = path
        others&.call
      ensure
        Thread.current[:mutagen_asking_others] = nil
      end

      # Probes draw warnings that the plain file would not, and some suites fail on any warning.
      def quietly
        verbose = $VERBOSE
        $VERBOSE = nil
        yield
      ensure
        $VERBOSE = verbose
      end
    end
  end
end
