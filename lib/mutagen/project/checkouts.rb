# frozen_string_literal: true

module Mutagen
  class Project
    # What changed since a ref, by the names that the project gives its files. Git looks neither through a symlink nor
    # into a submodule, so it is asked again in each.
    class Checkouts
      def initialize(project, ref, paths)
        @project = project
        @base = project.git.merge_base(ref)
        @patterns = ([".rb"] | paths.map { |path| File.extname(path) }).map { |extension| "*#{extension}" }
        @entrances = paths.flat_map { |path| with_folders(path) }.uniq.select { |path| entrance?(path) }
      end

      def diff = [@project.git.diff(@base, @patterns), *inside.map { |path| diff_behind(path) }].map(&:b).join

      def untracked = @project.git.untracked + inside.flat_map { |path| untracked_behind(path) }

      # Of any kind, and deleted ones too.
      def changed = @project.git.changed_files(@base)

      # Links that leave the repository.
      def outside = @entrances - inside

      private

      def with_folders(path) = %w[. /].include?(path) ? [] : [*with_folders(File.dirname(path)), path]

      def entrance?(path) = File.symlink?(@project.path(path)) || File.exist?(@project.path("#{path}/.git"))

      def real(path) = File.realpath(@project.path(path))

      def top = @top ||= @project.git.top || @project.root

      def inside = @entrances.select { |path| real(path).start_with?("#{top}/") }

      def diff_behind(path)
        place = real(path)
        return Git.new(place).diff(base_in(place), @patterns, under: "#{path}/") if File.directory?(place)

        folder, name = File.split(place)
        hunks = Git.new(folder).diff(base_in(folder), [":(literal)#{name}"]).b[/^@@.*/m]
        hunks ? "diff --git a/#{path} b/#{path}\n--- a/#{path}\n+++ b/#{path}\n".b + hunks : ""
      end

      def untracked_behind(path)
        place = real(path)
        return Git.new(place).untracked.map { |file| "#{path}/#{file}" } if File.directory?(place)

        Git.new(File.dirname(place)).untracked.include?(File.basename(place)) ? [path] : []
      end

      def base_in(folder)
        git = Git.new(folder)
        return @base if [top, nil].include?(git.top)

        parent, name = File.split(git.top)
        Git.new(parent).submodule_commit(base_in(parent), name) || git.empty_tree
      end
    end
  end
end
