# frozen_string_literal: true

require_relative "../files/changes"
require_relative "../files/writes"
require_relative "../rails/declarations"
require_relative "constant_usage"
require_relative "definitions"
require_relative "environment_usage"
require_relative "file_usage"
require_relative "lasting_objects"
require_relative "places"
require_relative "program_usage"

module MutagenWorker
  # Sets up all that adds to Uses, before any of the project has loaded.
  class Observer
    NAME_LIKE = %r{\A(?:[A-Za-z_\x80-\xff][\w\x80-\xff]*[?!=]?|\[\]=?|[-+*/%&|^<>=!~`]{1,3}@?)\z}n

    attr_reader :changes
    # Called with the real path of each file before Ruby reads it, and with whether it is a source or a test file.
    attr_writer :before_load

    # A spawned Ruby is told its parent's `home`, as a test may give it another.
    def initialize(manifest, scratch, sources, home: ENV.fetch("HOME", "").b.chomp("/"))
      @places = Places.new(manifest, scratch, home)
      @changes = Changes.new(@places, scratch, manifest[:kept_files])
      @files = FileUsage.new(@places, @changes)
      @symbols = []
      definitions = Definitions.new(@places, sources)
      Rails::Declarations.new(@places, sources).watch(definitions)
      definitions.on("ActionView::Template") { |template| Spy.before(template, :render) { |own| rendered(own) } }
      watch_inputs(manifest, definitions)
      @writes = Writes.new(@places, @changes).tap(&:watch)
      LastingObjects.current = LastingObjects.new(definitions.own_modules)
      sources.on_load = method(:loading)
    end

    def after_boot = @writes.watch_gzip

    def home = @places.home

    # In a process that will fork children, which then share the work.
    def before_boot
      @constants.words(afresh: true)
      # Ruby's C code reads it.
      Uses.note("env:TZ")
    end

    # Ruby runs it as it is on disk, without asking the load hook, and has not yet said which it is.
    def watch_main_script
      trace = TracePoint.new(:script_compiled) do |point|
        script = point.instruction_sequence
        next if point.eval_script || script.label != "<main>"

        trace.disable
        @files.script(script.path) unless %w[-e -].include?(script.path)
      end
      trace.enable
    end

    # Those that are new since the last call, here or in the process that this one was forked from.
    def record_symbols(journal)
      added = Symbol.all_symbols - @symbols
      @symbols += added
      journal.write(:symbols, names: added.map { |symbol| symbol.name.b }.grep(NAME_LIKE))
    end

    private

    def watch_inputs(manifest, definitions)
      @constants = ConstantUsage.new(manifest[:sources])
      [Bundling, @files, @constants].each { |watcher| watcher.watch(definitions) }
      [EnvironmentUsage, ProgramUsage].each { |watcher| watcher.new(@places).watch }
    end

    def loading(path)
      @before_load&.call(path, @places.code?(path))
      @writes.watch_gzip
      @places.source?(path) ? Uses.note("loaded:#{@places.spell(path)}") : @files.loaded(path)
    end

    def rendered(template)
      file = template.identifier
      name = @places.name(file.b) if file.start_with?("/")
      Uses.note("template:#{name}") if name
    end
  end
end
