# frozen_string_literal: true

require_relative "../probes/spy"
require_relative "../probes/uses"

module MutagenWorker
  # While a file is being autoloaded, Ruby holds back the constant that it has defined, for the loading thread alone to
  # see. A fork sees none of those: a file that it goes on to load would miss the class around it, or make another.
  class Autoloads
    Held = Struct.new(:owner, :name, :value, :place, :hidden)

    # Notes those that are held back now.
    def initialize
      @held = Uses.pause do
        # To any other thread they are still to be loaded.
        pending = Thread.new { constants.select { |owner, name| call(owner, :autoload?, name, false) } }.value
        pending.filter_map { |owner, name| held(owner, name) }
      end
    end

    # In a fork.
    def restore
      @held.each do |constant|
        file, line = constant.place
        setter = call(constant.owner, :module_eval, "->(name, value) { const_set(name, value) }", file || "", line || 1)
        setter.call(constant.name, constant.value)
        call(constant.owner, :private_constant, constant.name) if constant.hidden
      end
    end

    private

    # Modules define these methods for their own ends.
    def call(owner, method, *arguments) = Module.instance_method(method).bind_call(owner, *arguments)

    # No list has a private constant, so those are found by the names of modules.
    def constants
      modules = ObjectSpace.each_object(Module).to_h { |mod| [Spy.name_of(mod), mod] }.except(nil).merge("" => Object)
      named = modules.keys.filter_map do |full_name|
        owner, _, name = full_name.rpartition("::")
        [modules[owner], name.to_sym] if modules.key?(owner) && name.match?(/\A[[:upper:]][[:word:]]*\z/)
      end
      (named + modules.values.flat_map { |mod| call(mod, :constants, false).map { [mod, _1] } })
        .uniq { |owner, name| [Spy.name_of(owner), name] }
    end

    def held(owner, name)
      return if call(owner, :autoload?, name, false) || !call(owner, :const_defined?, name, false)

      Held.new(owner, name, call(owner, :module_eval, name.name), call(owner, :const_source_location, name, false),
               !call(owner, :constants, false).include?(name))
    end
  end
end
