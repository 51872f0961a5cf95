# frozen_string_literal: true

require_relative "spy"
require_relative "uses"

module MutagenWorker
  # Notes the constants that are found by reflection, which no search of the code for their names would show.
  class ConstantUsage
    # Rails walks its classes as it loads them, for its own bookkeeping.
    RAILS = %r{/lib/(?:active_\w+|action_\w+|abstract_controller|rails)/}

    def initialize(sources)
      @sources = sources
    end

    def watch(definitions)
      Spy.after(Module, :const_get) { |_, (name), value| fetched(name, value) }
      Spy.after(Module, :const_defined?) { |_, (name), found| asked(name, true.equal?(found)) }
      Spy.before(Module, :constants) { |owner| walked(owner) }
      spy = ->(owner) { Spy.before(owner, :descendants, :subclasses) { |parent| walked(parent) } }
      spy.call(Class)
      definitions.on("Class", "ActiveSupport::DescendantsTracker", &spy)
    end

    # Every word in the sources that could name a constant.
    def words(afresh: false)
      @words = nil if afresh
      @words ||= @sources.values.flat_map { |code| code.b.scan(/\b[A-Z][\w\x80-\xff]*/n).uniq }.to_h { [_1, true] }
    end

    private

    def fetched(name, value)
      return asked(name, !Spy::FAILED.equal?(value)) unless Module === value # rubocop:disable Style/CaseEquality
      return unless Uses.testing

      full_name = Spy.name_of(value)
      # It may be another name for the class.
      asked(name, true) unless full_name && last_part(full_name) == last_part(name)
      Uses.note("fetched:#{full_name}") if full_name && words.key?(last_part(full_name)) && !autoloading?
    end

    # The project may yet define one that is missing.
    def asked(name, found)
      name = last_part(name)
      Uses.note("const:#{name}") if (!found || words.key?(name)) && !autoloading?
    end

    def walked(owner)
      name = Spy.name_of(owner)
      Uses.note("walked:#{name}") if name && !autoloading? && !Spy.calling_file.b.match?(RAILS)
    end

    def last_part(name) = name.to_s.b.rpartition("::").last

    def autoloading? = Spy.calling_file.include?("/zeitwerk/")
  end
end
