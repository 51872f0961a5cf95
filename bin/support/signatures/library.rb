# frozen_string_literal: true

require "ripper"

module Signatures
  # The code in lib/. It is loaded rather than parsed, which also finds what Struct.new, define_method and the
  # extension define.
  class Library
    def initialize
      @sources = Dir["**/*.rb", base: "lib"].map { |file| file.delete_suffix(".rb") }.sort
      @signatures = Dir["**/*.rbs", base: "sig"].map { |file| file.delete_suffix(".rbs") }
    end

    def file_problems
      (@sources - @signatures).map { |name| "lib/#{name}.rb has no sig/#{name}.rbs" } +
        (@signatures - @sources).map { |name| "sig/#{name}.rbs has no lib/#{name}.rb" }
    end

    # Every class, module and other constant, by its full name.
    def load_constants
      files = @sources.map { |name| File.realpath("lib/#{name}.rb") }
      files.reject { |file| script?(file) }.each { |file| require file }
      ours = Object.constants.select { |name| files.include?(Object.const_source_location(name)&.first) }
      ours.flat_map { |name| with_nested(name.to_s, Object.const_get(name)) }.to_h
    end

    private

    # A file that defines nothing is the main script of some process, and would start its work if it were loaded.
    def script?(file)
      Ripper.lex(File.read(file, encoding: "UTF-8")).none? do |_, kind, text, state|
        kind == :on_kw && %w[module class def].include?(text) && !state.anybits?(Ripper::EXPR_END | Ripper::EXPR_ENDFN)
      end
    end

    def with_nested(name, value)
      return [[name, value]] unless value.is_a?(Module) && value.name == name

      [[name, value], *value.constants(false).flat_map { with_nested("#{name}::#{_1}", value.const_get(_1, false)) }]
    end
  end
end
