# frozen_string_literal: true

require "fileutils"
require "tmpdir"

module Mutagen
  class Verification
    # A throw-away copy of the project, with one edit or none. The folders around it hold links to the real
    # neighbours, so that a parent's Gemfile or `../shared` is still found.
    class Copy
      # These are large, and tests only read them.
      LINKED = %w[.git node_modules vendor/bundle].freeze

      attr_reader :root

      # `edit` is a file's path and its new content.
      def self.make(project, scratch, edit)
        folder = Dir.mktmpdir("copy-", scratch.root)
        yield new(project, scratch, folder).tap { |copy| copy.fill(*edit) }
      ensure
        FileUtils.rm_rf(folder) if folder
      end

      def initialize(project, scratch, folder)
        @project = project
        @scratch = scratch
        @folder = folder
        @top = project.git.top || project.root
        @base = File.dirname(@top)
        @root = inside(project.root)
      end

      def fill(path = nil, content = nil)
        @edited = path && File.realpath(@project.path(path))
        @followed = []
        FileUtils.mkdir_p([File.dirname(root), "#{@folder}/tmp"])
        link_neighbours(@project.root)
        copy(@project.root, root)
        write(path, content) if path
      end

      # The project's own, with the paths that led into it leading here.
      def environment
        own = /(?<=\A|[:= ]|-I)#{Regexp.escape(@project.root.b)}(?=[\/: ]|\z)/n # rubocop:disable Style/RegexpLiteral
        moved = @project.environment.transform_values { |value| value.b.gsub(own) { root.b } }
        gemfile = @project.gemfile&.then { |file| file.start_with?("#{@top}/") ? inside(file) : file }
        moved.merge({ "BUNDLE_GEMFILE" => gemfile }.compact, "TMPDIR" => "#{@folder}/tmp", "DISABLE_SPRING" => "1",
                                                             Processes::Reaper::MARK => @scratch.root)
      end

      private

      def inside(path) = File.join(@folder, "w", path.delete_prefix(@base))

      def within?(path, folder) = "#{path}/".start_with?("#{folder.chomp("/")}/")

      def link_neighbours(folder)
        return if folder == @base

        parent = File.dirname(folder)
        neighbours = File.readable?(parent) ? Dir.children(parent) - [File.basename(folder)] : []
        neighbours.map { File.join(parent, _1) }.each { |path| File.symlink(path, inside(path)) }
        link_neighbours(parent)
      end

      # Sockets and pipes are left out.
      def copy(from, to)
        return copy_link(from, to) if File.symlink?(from)
        return if from == @scratch.root || !File.readable?(from)
        return File.symlink(from, to) if LINKED.any? { from == @project.path(_1) } && !holds_edit?(from)
        return FileUtils.cp(from, to, preserve: true) if File.file?(from)
        return unless File.directory?(from)

        Dir.mkdir(to)
        Dir.children(from).each { |name| copy(File.join(from, name), File.join(to, name)) }
      end

      def copy_link(from, to)
        return File.symlink(File.readlink(from), to) unless File.exist?(from)

        target = File.realpath(from)
        return File.symlink(inside(target), to) if within?(target, @project.root)
        return File.symlink(target, to) if !holds_edit?(target) || within?(@project.root, target) || seen?(target)

        copy(target, to)
      end

      def holds_edit?(path) = @edited && within?(@edited, path)

      # Links can lead in a circle.
      def seen?(target) = @followed.include?(target).tap { @followed << target }

      def write(path, content)
        file = File.realpath(path, root)
        raise UsageError, "cannot copy #{path}: its links lead out of the project" unless within?(file, root)

        FileUtils.chmod("u+w", file)
        File.binwrite(file, content)
      end
    end
  end
end
