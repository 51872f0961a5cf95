# frozen_string_literal: true

require_relative "load_hook"

module MutagenWorker
  # Files that a loader has compiled ahead of loading them, so that each of its children need not.
  class Precompiled
    def initialize
      @programs = {}
    end

    # Takes pairs of the path that Ruby will ask for and the real path. The block may give other source for a file.
    def add(files)
      files.each do |path, real_path|
        source = yield(real_path) || (File.binread(real_path) unless defined?(::Bootsnap))
        @programs[path] ||= LoadHook.compile(source, path, real_path) if source
      rescue SyntaxError, SystemCallError
        next # Loading it will say so.
      end
    end

    def take(path) = @programs.delete(path)
  end
end
