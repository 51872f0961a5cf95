# frozen_string_literal: true

require_relative "inputs/files"
require_relative "inputs/unseen"

module Mutagen
  class Project
    # Digests of what tests were seen to use, by the names that workers journal: "file:PATH", "template:PATH",
    # "list:FLAGS:FOLDER//GLOB", "env:NAME", "env:*" and "program". They are the same in any copy of the project.
    class Inputs
      UNSEEN = %w[program env:*].freeze
      FILE = /\A(?:file|template):/
      LARGEST_TEXT = 1 << 20

      def self.describe(name) = name.sub(/\A\w+:(?:\d+:)?/, "").sub("//", "/")

      # Make it as the run starts. `outputs` are files that the run writes, and `test_files` the suite's known files.
      def initialize(project, outputs, test_files: nil)
        @project = project
        @files = Files.new(project, outputs, test_files)
        @started = Time.now
        @first_found = {}
      end

      # Names of other kinds are left out.
      def digests_of(names)
        unseen = nil
        names.to_h do |name|
          [name, UNSEEN.include?(name) ? unseen ||= Unseen.new(@files).digest(remember("program")) : digest(name)]
        end.compact
      end

      def texts_of(names)
        names.grep(FILE).filter_map do |name|
          text = @files.text(name.sub(FILE, ""), LARGEST_TEXT)
          [name, text] if text
        end
      end

      def toolchain
        gemfile = @project.gemfile
        locked = gemfile && ["#{gemfile}.lock", gemfile.sub(/\.rb\z/, ".locked")].find { |file| File.file?(file) }
        installed = -> { Gem.path.flat_map { |folder| Dir.glob("specifications/*", base: folder) }.sort }
        { "the Ruby version" => Core.digest([RUBY_ENGINE, RUBY_VERSION]), "Mutagen's version" => Core.digest([VERSION]),
          "the locale" => Core.digest([Encoding.find("locale").name]),
          "the set of gems" => Core.digest(locked ? [File.binread(locked)] : installed.call) }
      end

      # The names that the run itself changed, and those that someone else did. A changed source or test file is always
      # among the second, as "file:PATH". "program" and "env:*" are in neither: the files behind them are.
      def changed_since_start(names, code_paths, written)
        changes = changes_in(names)
        own = own_doing(changes.values.flatten.uniq, written)
        ours, theirs = changes.keys.partition { |name| (changes[name] - own).empty? }
        code = code_paths.select { |file| !@files.exist?(file) || touched?(file) }.map { |file| "file:#{file}" }
        [ours - code, theirs | code]
      end

      private

      def digest(name)
        case name
        when FILE then remember(name) && @files.digest(name.sub(FILE, ""))
        when /\Alist:/ then Core.digest(remember(name))
        when /\Aenv:/ then Core.digest([*ENV.fetch(name.delete_prefix("env:"), nil)&.then { ["set", _1] }])
        end
      end

      def remember(name) = found(name).tap { |files| @first_found[name] ||= files }

      # The paths that a name stands for and that exist now.
      def found(name)
        case name
        when FILE then [name.sub(FILE, "")].select { |file| @files.exist?(file) }
        when %r{\Alist:(\d+):(.*?)//(.*)\z}m then @files.glob(*Regexp.last_match.values_at(2, 3, 1))
        when "program" then @files.all
        else []
        end
      end

      # The changed paths of each name that has any.
      def changes_in(names)
        changes = (names - UNSEEN).to_h { |name| [name, changed_paths(name)] }
        changed_paths("program").each { |file| changes["file:#{file}"] = [file] } if (names & UNSEEN).any?
        changes.reject { |_, files| files.empty? }
      end

      def changed_paths(name)
        now = found(name)
        before = @first_found[name]
        came_or_went = before ? (now | before) - (now & before) : []
        return came_or_went | now.select { |file| touched?(file) } unless name.start_with?("list:")

        before ? came_or_went : now.select { |file| @files.new_since?(file, @started) }
      end

      def touched?(file) = @files.touched_since?(file, @started)

      def own_doing(files, written)
        own = files.select { |file| written.any? { |path| path == file || path.start_with?("#{file}/") } }
        own + @files.ignored(files - own)
      end
    end
  end
end
