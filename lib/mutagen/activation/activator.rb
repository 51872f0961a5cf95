# frozen_string_literal: true

require "rbconfig"
require_relative "../version"
require_relative "request"

module Mutagen
  module Activation
    # Installs the load hook in the current process.
    class Activator
      OWN_VARIABLES = { "MUTAGEN_MUTANTS" => nil, "MUTAGEN_TRACK_FILE" => nil }.freeze

      def initialize
        @request = Request.of
        @folder = ENV.fetch("MUTAGEN_PREPARED", nil)
      end

      def call
        return if @request.empty?

        sources, probes = Marshal.load(from_exec || from_helper) # rubocop:disable Security/MarshalLoad -- our own data
        track(probes) if @request.tracking
        install(sources.keys) { |path| sources[path]&.tap { note_loaded(path) } }
      end

      private

      def install(paths, &source_for)
        require_relative "../worker/loading/load_hook"
        require_relative "../worker/loading/template_hook"
        MutagenWorker::LoadHook.install(&source_for)
        MutagenWorker::TemplateHook.install(paths, &source_for)
      end

      def from_exec
        file = @folder && File.join(@folder, "sources")
        body(File.binread(file)) if file && File.file?(file)
      end

      # The process may change its folder before it starts another, so the root is passed down.
      def from_helper
        root = ENV["MUTAGEN_ROOT"] ||= Dir.pwd
        library = $LOAD_PATH.map(&:to_s).select { |folder| File.directory?(File.join(folder, "mutagen")) }
        command = [RbConfig.ruby, *library.map { |folder| "-I#{File.expand_path(folder)}" },
                   File.join(__dir__, "prepare.rb"), @request.ids.join(","), @request.tracking.to_s]
        body(IO.popen(OWN_VARIABLES, command, "rb", chdir: root, in: File::NULL, &:read)) or exit(2)
      end

      def body(prepared) = (prepared.delete_prefix(@request.header.b) if prepared.start_with?(@request.header.b))

      def track(probes)
        require_relative "tracker"
        Tracker.new(probes, ENV["MUTAGEN_TRACK_FILE"] = File.expand_path(ENV.fetch("MUTAGEN_TRACK_FILE"))).install
      rescue SystemCallError => e
        warn "mutagen: cannot write MUTAGEN_TRACK_FILE: #{e.message}"
        exit(2)
      end

      def note_loaded(path)
        File.write(File.join(@folder, "loaded"), "#{path}\0", mode: "ab") if @folder
      rescue SystemCallError
        nil # A process may outlive the `mutagen exec` that wanted to know.
      end
    end
  end
end
