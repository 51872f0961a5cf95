# frozen_string_literal: true

require "pathname"
require "rbs"

module Signatures
  # What a folder of RBS files declares, by full name.
  class Declarations
    # The standard libraries whose types the signatures name.
    LIBRARIES = %w[optparse].freeze

    attr_reader :environment

    def initialize(folder)
      loader = RBS::EnvironmentLoader.new
      LIBRARIES.each { |name| loader.add(library: name, version: nil) }
      standard = RBS::Environment.from_loader(loader)
      @standard = [*standard.class_decls.keys, *standard.constant_decls.keys]
      loader.add(path: Pathname(folder))
      @environment = RBS::Environment.from_loader(loader).resolve_type_names
      @builder = RBS::DefinitionBuilder.new(env: @environment)
    end

    def modules = @modules ||= by_name(environment.class_decls.keys)
    def constants = @constants ||= by_name(environment.constant_decls.keys)
    def class?(name) = environment.class_decls.fetch(modules.fetch(name)).is_a?(RBS::Environment::ClassEntry)

    # By name. `side` is :instance or :singleton. Inherited methods count, unless they come from Ruby itself.
    def methods_of(name, side)
      definition = side == :instance ? @builder.build_instance(modules[name]) : @builder.build_singleton(modules[name])
      definition.methods.reject do |method_name, method|
        @standard.include?(method.defined_in) || method.implemented_in.nil? || derived?(method_name, method)
      end
    end

    private

    # RBS makes up a `new` for each `initialize`.
    def derived?(name, method) = name == :new && method.defs.all? { _1.member.name == :initialize }

    def by_name(type_names) = (type_names - @standard).to_h { |name| [name.to_s.delete_prefix("::"), name] }
  end
end
