# frozen_string_literal: true

require_relative "load_hook"

module MutagenWorker
  # Files that a loader has compiled ahead of loading them, so that each of its children need not.
  class Precompiled
    # `text` is nil if it is the file's own. `options` are Ruby's at the time.
    Entry = Struct.new(:program, :text, :options)

    def initialize
      @programs = {}
    end

    # Takes pairs of the path that Ruby will ask for and the real path. The block may give other source for a file.
    def add(files)
      files.each do |path, real_path|
        text = yield(real_path)
        source = text || (File.binread(real_path) unless defined?(::Bootsnap))
        @programs[path] ||= Entry.new(LoadHook.compile(source, path, real_path), text, options) if source
      rescue SyntaxError, SystemCallError
        next # Loading it will say so.
      end
    end

    def take(path) = @programs.delete(path)&.then { |entry| entry if entry.options == options }

    private

    def options = LoadHook::ISEQ.compile_option
  end
end
