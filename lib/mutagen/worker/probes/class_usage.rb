# frozen_string_literal: true

require_relative "uses"

module MutagenWorker
  # Notes which models, controllers, jobs and mailers a test uses. A test can depend on a validation or a
  # filter without running a line of the file that declares it.
  class ClassUsage
    # By Active Support load hook: the methods that any use of an instance, or of the class, goes through.
    WATCHED = {
      active_record: { instance: :init_internals, class: :relation },
      action_controller: { instance: :process_action },
      active_job: { instance: :initialize },
      action_mailer: { instance: :process_action }
    }.freeze

    def initialize
      @names = {}.compare_by_identity
    end

    def watch
      WATCHED.each { |hook, methods| watch_heirs(hook, methods) } if defined?(::ActiveSupport.on_load)
    end

    private

    # With those of its own modules and superclasses.
    def names(klass, base) = @names[klass] ||= (klass.ancestors - base.ancestors).filter_map(&:name)

    def use(klass, base)
      return unless Uses.testing

      Uses.note_for(klass) { names(klass, base).map { |name| "class:#{name}" } }
    end

    def watch_heirs(hook, methods)
      use = method(:use)
      spy = method(:spy)
      ::ActiveSupport.on_load(hook, yield: true) do |base|
        spy.call(base, methods[:instance]) { |instance| use.call(instance.class, base) }
        spy.call(base.singleton_class, methods[:class]) { |klass| use.call(klass, base) } if methods[:class]
      end
    end

    def spy(owner, name, &on_call)
      wrapper = Module.new do
        define_method(name) do |*arguments, &block|
          on_call.call(self)
          super(*arguments, &block)
        end
        ruby2_keywords name
      end
      wrapper.send(:private, name) if owner.private_method_defined?(name)
      owner.prepend(wrapper)
    end
  end
end
