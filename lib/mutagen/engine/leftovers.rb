# frozen_string_literal: true

module Mutagen
  class Engine
    # Files that a mutant stopped a test from removing. Left where they are, they could fail that test for every later
    # mutant, and for the user. Only folders in which the traced tests made files and removed them again are watched.
    class Leftovers
      # They are moved and not deleted, in case one was the user's.
      KEPT_IN = "#{Settings::RESULTS}/leftovers".freeze
      NEVER_WATCHED = %r{(?:\A|/)(?:\.git|node_modules|vendor|#{Settings::RESULTS}|tmp/cache|app|lib|config)\z}
      # An editor's, or a run's own.
      NEVER_MOVED = /\A\.mutagen|\A#{Settings::RESULTS}\z|\.\d+\.tmp\z|\.sw.\z|~\z|\.rb\z|-(?:journal|wal|shm)\z/

      # Relative to the project.
      attr_reader :moved

      # Before the trace.
      def initialize(project)
        @project = project
        @before = {}
        @watched = {}
        @moved = []
        survey(".")
      end

      def trace_ended
        @watched = @before.filter_map do |folder, (changed_at, names)|
          [folder, names] if changed_at(folder) != changed_at && names_in(folder) == names
        end.to_h
      end

      def any? = found.any?

      # Only while no test runs. Returns whether it moved anything.
      def tidy
        moved_before = @moved.size
        found.each do |file|
          target = @project.path("#{KEPT_IN}/#{Process.pid}-#{@moved.size}/#{file}")
          Files.make_folder(File.dirname(target))
          File.rename(@project.path(file), target)
          @moved << file
        rescue SystemCallError
          @watched.delete(File.dirname(file))
        end
        @moved.size > moved_before
      end

      private

      def found
        entries = @watched.flat_map { |folder, names| (names_in(folder) - names).map { |name| join(folder, name) } }
        entries.select { |entry| entry.start_with?("tmp/") || Dir.glob("**/*.rb", base: @project.path(entry)).empty? }
      end

      def survey(folder)
        names = names_in(folder)
        @before[folder] = [changed_at(folder), names]
        names.map { |name| join(folder, name) }.grep_v(NEVER_WATCHED).each do |entry|
          path = @project.path(entry)
          survey(entry) if File.directory?(path) && !File.symlink?(path)
        end
      end

      def join(folder, name) = folder == "." ? name : "#{folder}/#{name}"

      def changed_at(folder) = File.directory?(@project.path(folder)) && File.mtime(@project.path(folder))

      def names_in(folder)
        names = Dir.children(@project.path(folder), encoding: Encoding::UTF_8)
        names.select(&:valid_encoding?).grep_v(NEVER_MOVED).sort
      rescue SystemCallError
        []
      end
    end
  end
end
