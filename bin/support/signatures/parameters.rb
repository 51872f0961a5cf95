# frozen_string_literal: true

module Signatures
  # The arguments that a method takes: a range of positional ones, and keywords by whether each is required.
  Parameters = Struct.new(:positional, :keywords, :any_keyword) do
    def self.defined_by(method)
      kinds = method.parameters.map(&:first)
      most = kinds.count(:req) + kinds.count(:opt) unless kinds.include?(:rest)
      keywords = method.parameters.select { |kind, _| %i[key keyreq].include?(kind) }
                       .to_h { |kind, name| [name, kind == :keyreq] }
      new(kinds.count(:req)..most, keywords, kinds.include?(:keyrest))
    end

    def self.declared_by(function)
      least = function.required_positionals.size + function.trailing_positionals.size
      most = least + function.optional_positionals.size unless function.rest_positionals
      keywords = function.required_keywords.transform_values { true }
                         .merge(function.optional_keywords.transform_values { false })
      new(least..most, keywords, !function.rest_keywords.nil?)
    end

    # Whether every call that `declared` allows can be made. A splat takes keywords too, as a hash.
    def accept?(declared)
      return false unless positional.cover?(declared.positional)
      return true if positional.end.nil? && keywords.empty?

      keywords.all? { |name, required| !required || declared.keywords[name] } &&
        (any_keyword || (!declared.any_keyword && (declared.keywords.keys - keywords.keys).empty?))
    end

    # Whether the overloads between them name every parameter.
    def named_by?(overloads)
      (keywords.keys - overloads.flat_map { _1.keywords.keys }).empty? &&
        (positional.end.nil? || overloads.any? { _1.positional.end == positional.end })
    end

    def to_s
      count = positional.size == 1 ? positional.begin : positional
      named = keywords.map { |name, required| "#{"?" unless required}#{name}:" }
      "(#{["#{count} positional", *named, *("**" if any_keyword)].join(", ")})"
    end
  end
end
