# frozen_string_literal: true

require_relative "declarations"
require_relative "parameters"

module Signatures
  # Where the signatures and the loaded code differ. Types are left to RBS's runtime checker.
  class Comparison
    # `constants` are the code's, by full name.
    def initialize(declarations, constants)
      @declarations = declarations
      @modules, @constants = constants.partition { |name, value| value.is_a?(Module) && value.name == name }.map(&:to_h)
    end

    def problems
      differences(@declarations.modules.keys, @modules.keys) +
        differences(@declarations.constants.keys, @constants.keys) +
        @modules.slice(*@declarations.modules.keys).flat_map { |name, value| module_problems(name, value) }
    end

    private

    def differences(declared, defined)
      (declared - defined).map { |name| "#{name} has a signature, but is not defined" } +
        (defined - declared).map { |name| "#{name} has no signature" }
    end

    def module_problems(name, value)
      unless value.is_a?(Class) == @declarations.class?(name)
        return ["#{name} is a #{value.class.name.downcase}, but its signature says otherwise"]
      end

      method_problems("#{name}#", value, @declarations.methods_of(name, :instance)) +
        method_problems("#{name}.", value.singleton_class, @declarations.methods_of(name, :singleton))
    end

    def method_problems(prefix, owner, signatures)
      (public_methods_of(owner) - signatures.keys).map { |name| "#{prefix}#{name} has no signature" } +
        signatures.filter_map { |name, signature| mismatch(owner, name, signature)&.prepend("#{prefix}#{name} ") }
    end

    def public_methods_of(owner)
      names = owner.public_instance_methods(false).select { owner.instance_method(_1).owner == owner }
      # Struct gives each of its classes `members` and the like.
      names -= Struct.new(:any).singleton_methods(false) if owner < Struct.singleton_class
      names + (owner.private_instance_methods(false) & [:initialize])
    end

    def mismatch(owner, name, signature)
      method = find(owner, name) or return +"has a signature, but is not defined"
      if signature.public? && name != :initialize && owner.private_method_defined?(name)
        return +"is private, but its signature is public"
      end

      defined = Parameters.defined_by(method)
      declared = signature.method_types.map { |overload| Parameters.declared_by(overload.type) }
      return if declared.all? { defined.accept?(_1) } && defined.named_by?(declared)

      "takes #{defined}, but its signature says #{declared.join(" or ")}"
    end

    # What every object has, such as Kernel's `open`, does not make a signature true.
    def find(owner, name)
      return unless owner.method_defined?(name) || owner.private_method_defined?(name)

      owner.instance_method(name).then { |method| method unless Class <= method.owner }
    end
  end
end
