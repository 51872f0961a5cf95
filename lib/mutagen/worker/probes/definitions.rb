# frozen_string_literal: true

require_relative "spy"
require_relative "uses"

module MutagenWorker
  # Watches `class` and `module` bodies: to note those that reopen someone else's, and to spy on a library as it loads.
  class Definitions
    # Where Ruby may say that an autoloaded constant comes from.
    AUTOLOADERS = %r{/zeitwerk/|/active_support/dependencies}

    # Those that the project's code or tests have opened, each with whether it is theirs.
    attr_reader :own_modules

    def initialize(places, sources)
      @own_modules = {}.compare_by_identity
      @places = places
      @sources = sources
      @foreign = {}
      @waiting = {}
      @trace = TracePoint.new(:class, :end) do |point|
        name = Spy.name_of(point.self) or next
        point.event == :class ? opened(point.self, name, point.path) : @waiting[name]&.each { _1.call(point.self) }
      end
      @trace.enable
    end

    # Yields the class or module at the end of each of its bodies.
    def on(*names, &block) = names.each { |name| (@waiting[name] ||= []) << block }

    private

    def opened(definition, name, file)
      source = @places.source?(@sources.asked_for[file])
      foreign = @foreign.fetch(name) { @foreign[name] = outside?(file) || defined_outside?(name) }
      @own_modules[definition] = !foreign if source || !foreign
      Uses.note("reopened:#{name}") if source && foreign
    end

    def outside?(file) = !@places.source?(@sources.asked_for[file]) && !@places.project?(@places.absolute(file))

    def defined_outside?(name)
      location = Object.const_source_location(name)
      return !location.nil? if location.nil? || location.empty?

      file = location.first
      file.is_a?(String) && !file.b.match?(AUTOLOADERS) && (!file.start_with?("/") || outside?(file))
    rescue NameError
      false # It lies in an anonymous module.
    end
  end
end
