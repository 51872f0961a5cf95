# frozen_string_literal: true

require "set"

module Mutagen
  class Engine
    # Files that a mutant stopped a test from removing. Left where they are, they could fail that test for every later
    # mutant, and for the user. Only folders in which the traced tests made files and removed them again are watched,
    # and in those only the files that a worker wrote.
    class Leftovers
      # They are moved and not deleted, in case the user has edited one since.
      KEPT_IN = "#{Settings::RESULTS}/leftovers".freeze
      NEVER_WATCHED = %r{(?:\A|/)(?:\.git|node_modules|vendor|#{Settings::RESULTS}|tmp/cache|app|lib|config)\z}
      # See MutagenWorker::WriteLog.
      WRITE_LOG = "written"

      # Relative to the project.
      attr_reader :moved

      # Before the trace.
      def initialize(project, scratch)
        @project = project
        @scratch = scratch
        @before = {}
        @watched = []
        @written = Set.new
        @moved = []
        survey(".")
      end

      def trace_ended
        folders = written.to_set { |file| File.dirname(file) }
        @watched = @before.keys.select { |folder| folders.include?(folder) && made_in(folder).empty? }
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

      def found = @watched.flat_map { |folder| made_in(folder) }

      def made_in(folder)
        (names_in(folder) - @before[folder]).map { |name| join(folder, name) }.select { |entry| ours?(entry) }
      end

      def ours?(entry)
        written.include?(entry) && (!folder?(entry) || names_in(entry).all? { |name| ours?(join(entry, name)) })
      end

      def written
        @written.merge(@scratch.read_new_lines(WRITE_LOG).force_encoding(Encoding::UTF_8).lines(chomp: true))
      end

      def survey(folder)
        @before[folder] = names_in(folder)
        entries = @before[folder].map { |name| join(folder, name) }.select(&:valid_encoding?).grep_v(NEVER_WATCHED)
        entries.each { |entry| survey(entry) if folder?(entry) }
      end

      def folder?(entry) = @project.path(entry).then { |path| File.directory?(path) && !File.symlink?(path) }

      def join(folder, name) = folder == "." ? name : "#{folder}/#{name}"

      def names_in(folder)
        Dir.children(@project.path(folder), encoding: Encoding::UTF_8)
      rescue SystemCallError
        []
      end
    end
  end
end
