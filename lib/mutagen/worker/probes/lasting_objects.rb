# frozen_string_literal: true

require_relative "spy"
require_relative "uses"

module MutagenWorker
  # Notes the project's classes that have an instance which outlasts a test. What their methods write, a later test
  # can see.
  class LastingObjects
    CLASS = Kernel.instance_method(:class)
    NAMES = Kernel.instance_method(:instance_variables)
    VARIABLE = Kernel.instance_method(:instance_variable_get)
    CONSTANTS = Module.instance_method(:constants)
    CONSTANT = Module.instance_method(:const_get)
    ANCESTORS = Module.instance_method(:ancestors)
    COLLECTIONS = %w[Array Hash Set].freeze
    DEPTH = 4
    # Reading one of Ruby's own may warn, and none holds the project's objects.
    BUILT_IN = global_variables.freeze

    class << self
      # The one of this process.
      attr_accessor :current
    end

    # `modules` are Definitions#own_modules.
    def initialize(modules)
      @modules = modules
      @own_ancestors = {}.compare_by_identity
      @seen = {}.compare_by_identity
      @private_constants = []
      Spy.before(Module, :private_constant) do |owner, names|
        @private_constants.concat(values_of(owner, names)) if modules.key?(owner)
      end
    end

    # Those that constants, globals and the variables of classes lead to.
    def note_held
      note(quietly { globals + @private_constants + [Object, *@modules.keys].flat_map { |owner| held_by(owner) } })
    end

    def note(objects, depth = DEPTH)
      objects.each do |object|
        klass = CLASS.bind_call(object)
        next if Module >= klass || @seen.key?(object)

        parts = parts_of(object, klass) or next
        @seen[object] = true
        note(parts, depth - 1) if depth.positive?
      rescue StandardError
        next # This must not fail a test.
      end
    end

    private

    def globals
      (global_variables - BUILT_IN).grep(/\A\$\w+\z/).map { |name| eval(name.to_s) } # rubocop:disable Security/Eval
    rescue StandardError
      []
    end

    def held_by(owner)
      variables_of(owner) + owner.class_variables(false).map { owner.class_variable_get(_1) } +
        values_of(owner, CONSTANTS.bind_call(owner, false))
    rescue StandardError, ScriptError
      []
    end

    def values_of(owner, names)
      names.reject { |name| owner.autoload?(name, false) }.filter_map do |name|
        CONSTANT.bind_call(owner, name, false)
      rescue NameError
        nil # Its autoload has failed.
      end
    end

    # Some constants are deprecated, and our own reflection is no use of the test's.
    def quietly(&block)
      verbose = $VERBOSE
      $VERBOSE = nil
      Uses.pause(&block)
    ensure
      $VERBOSE = verbose
    end

    # Nil for an object that is neither the project's nor a collection.
    def parts_of(object, klass)
      return object.to_a.flatten(klass == Hash ? 1 : 0) if COLLECTIONS.include?(Spy.name_of(klass))

      own = @own_ancestors[klass] ||= ANCESTORS.bind_call(klass).select { |ancestor| @modules[ancestor] }
      return unless own.any? { |ancestor| ancestor.is_a?(Class) }

      own.each { |ancestor| Uses.note("lasting:#{Spy.name_of(ancestor)}") }
      variables_of(object)
    end

    def variables_of(object) = NAMES.bind_call(object).map { |name| VARIABLE.bind_call(object, name) }
  end
end
