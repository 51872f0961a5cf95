# frozen_string_literal: true

require_relative "../effects"
require_relative "load_hook"
require_relative "precompiled"
require_relative "template_hook"

module MutagenWorker
  # The code that the project's files are loaded from in this process: instrumented, but for a task's spliced files.
  class Sources
    # Stops SimpleCov from replacing the user's coverage, or failing a run on its minimum.
    module QuietSimpleCov
      def start(*) = nil

      def at_exit_behavior = nil
    end

    # Called with a project file's real path just before it loads.
    attr_writer :before_load
    # Called with any file's real path as it begins to load.
    attr_writer :on_load
    # The real paths of all files loaded so far, by the path that Ruby asked for.
    attr_reader :asked_for

    def initialize(instrumented)
      @instrumented = instrumented
      @loaded = []
      @spliced = {}
      @asked_for = {}
      @precompiled = Precompiled.new
      LoadHook.install { |path, given_path| source_for(path, given_path) }
      TemplateHook.install(instrumented.keys) { |path| template_for(path) }
    end

    # Takes the path of the edited code by the real path of each file.
    def splice(code_paths, journal)
      @spliced = code_paths.transform_values { |path| File.binread(path) }
      @journal = journal
    end

    # The files that began to load since the last call, in order.
    def drain_loaded = @loaded.slice!(0..)

    # Takes another process's `asked_for`.
    def precompile(files)
      @precompiled.add(files.reject { |path, _| @asked_for.key?(path) }) { |path| @instrumented[path] }
    end

    private

    def source_for(path, given_path)
      @loaded << path
      @instrumented.key?(path) ? @before_load&.call(path) : quieten_simplecov(path)
      @asked_for[given_path] = path
      @on_load&.call(path)
      spliced(path) || @precompiled.take(given_path) || @instrumented[path]
    end

    # Compiling a template is what loading is to a file: an edit that is spliced must be there by then.
    def template_for(path)
      Effects.coming
      @loaded << path
      @before_load&.call(path)
      spliced(path) || @instrumented[path]
    end

    def spliced(path)
      return unless @spliced.key?(path)

      @journal.write(:in_effect)
      @spliced[path]
    end

    def quieten_simplecov(path)
      return unless path.end_with?("/simplecov.rb") && File.exist?("#{path.delete_suffix(".rb")}/defaults.rb")

      Object.const_set(:SimpleCov, Module.new) unless Object.const_defined?(:SimpleCov)
      ::SimpleCov.singleton_class.prepend(QuietSimpleCov)
    end
  end
end
