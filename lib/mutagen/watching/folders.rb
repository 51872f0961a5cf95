# frozen_string_literal: true

module Mutagen
  module Watching
    # Watches the project's folders, and not its files, which an editor may replace by renaming another.
    class Folders
      UNWATCHED = %r{\A(?:tmp|log|storage|coverage|node_modules|vendor/bundle|mutagen-results|\.[^/]*)\z}
      # These hold a large one that is not watched.
      SHALLOW = %w[. vendor].freeze

      def initialize(project)
        @project = project
        @watcher = Core::Watcher.new(project.root)
        @watched = {}
        watch(".")
      end

      # The paths that have changed since the last call, relative to the project. It does not wait.
      def changes
        paths = @watcher.take.map { |path| path == @project.root ? "." : path.delete_prefix("#{@project.root}/") }
        watch(".") if paths.any? { |path| SHALLOW.include?(File.dirname(path)) }
        paths
      end

      private

      def watch(folder)
        path = @project.path(folder)
        identity = File.stat(path).ino
        @watcher.add(path, !SHALLOW.include?(folder)) unless @watched[folder] == identity
        @watched[folder] = identity
        children(folder).each { |child| watch(child) } if SHALLOW.include?(folder)
      rescue Errno::ENOENT
        nil
      end

      def children(folder)
        names = Dir.glob("*/", base: @project.path(folder)).select(&:valid_encoding?).map { _1.chomp("/") }
        found = names.map { |name| folder == "." ? name : "#{folder}/#{name}" }.grep_v(UNWATCHED)
        @watched.delete_if { |known, _| known != "." && File.dirname(known) == folder && !found.include?(known) }
        found.select { |child| File.readable?(@project.path(child)) }
      end
    end
  end
end
