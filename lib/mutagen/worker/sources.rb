# frozen_string_literal: true

require_relative "load_hook"

module MutagenWorker
  # The code that the project's files are loaded from in this process: instrumented, with at most one file spliced.
  class Sources
    # Stops SimpleCov from replacing the user's coverage, or failing a run on its minimum.
    module QuietSimpleCov
      def start(*) = nil

      def at_exit_behavior = nil
    end

    # Called with a project file's real path just before it loads.
    attr_writer :before_load

    def initialize(instrumented)
      @instrumented = instrumented
      @loaded = []
      LoadHook.install { |path| source_for(path) }
    end

    def splice(path, code_path, journal)
      @spliced_path = path
      @spliced_code = File.binread(code_path)
      @journal = journal
    end

    # The files that began to load since the last call, in order.
    def drain_loaded = @loaded.slice!(0..)

    private

    def source_for(path)
      @loaded << path
      return quieten_simplecov(path) unless @instrumented.key?(path)

      @before_load&.call(path)
      return @instrumented[path] unless path == @spliced_path

      @journal.write(:in_effect)
      @spliced_code
    end

    def quieten_simplecov(path)
      return unless path.end_with?("/simplecov.rb") && File.exist?("#{path.delete_suffix(".rb")}/defaults.rb")

      Object.const_set(:SimpleCov, Module.new) unless Object.const_defined?(:SimpleCov)
      ::SimpleCov.singleton_class.prepend(QuietSimpleCov)
      nil
    end
  end
end
