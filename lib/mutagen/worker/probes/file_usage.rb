# frozen_string_literal: true

require_relative "../files/file_mode"
require_relative "bundling"
require_relative "spy"
require_relative "uses"

module MutagenWorker
  # Notes the files that are read, checked or written, and the folders that are listed.
  class FileUsage
    CHECKS = %i[exist? file? directory? readable? readable_real? executable? executable_real? symlink? size size? zero?
                empty? stat lstat mtime ftype realpath readlink].freeze
    # These look at every file that could be required or run, whether or not it ever is.
    SCANNERS = %r{/bootsnap/load_path_cache/|/(?:bundler|rubygems)(?:/|\.rb)}
    WORKER = File.expand_path("..", __dir__)
    PATH = File.method(:path)
    # The folders that a glob starts with, up to its first wildcard.
    FIXED_PART = %r{\A(?:(?:[^*?\[\{\\]|\\.)*/(?=.))?}m
    LEADING_CHOICE = /\A\{((?:[^{}]|\{[^{}]*\})*)\}/
    DOTFILES = File::FNM_DOTMATCH

    def initialize(places, changes)
      @places = places
      @changes = changes
      @made = {}
    end

    def watch(definitions)
      watch_reads
      watch_writes
      watch_listings
      definitions.on("Bootsnap::CompileCache::YAML", "Bootsnap::CompileCache::JSON") { watch_bootsnap }
    end

    def read(target)
      path = locate(target) or return
      return if Bundling.now? && !@places.project?(path)

      note(path) unless @places.code?(path) && Spy.calling_file.start_with?(WORKER)
    end

    def script(target) = locate(target)&.then { |path| note(path) }

    def loaded(path) = @places.code?(path) || read(path)

    private

    def watch_reads
      Spy.before(IO.singleton_class, :read, :binread, :readlines, :foreach) { |_, (path)| read(path) }
      Spy.before(IO.singleton_class, :sysopen) { |_, (path, *rest)| opened(path, FileMode.of(rest)) }
      Spy.after(File, :initialize) { |_, (path, *rest), result| opened(path, FileMode.of(rest), result) }
      [File, FileTest].each { |owner| Spy.before(owner.singleton_class, *CHECKS) { |_, (path)| checked(path) } }
      Spy.before(Dir.singleton_class, :exist?) { |_, (path)| checked(path) }
      Spy.before(RubyVM::InstructionSequence.singleton_class, :compile_file) { |_, (path)| loaded(locate(path)) }
    end

    def watch_writes
      on_success(IO, :write, :binwrite) { |path, _, *rest| opened(path, FileMode.of(rest.grep(Hash), "w")) }
      on_success(File, :delete, :unlink) { |*paths| paths.each { |path| wrote(path) } }
      on_success(File, :truncate) { |path| wrote(path, whole: false) }
      on_success(File, :symlink, :link) { |_, path| wrote(path) }
      on_success(File, :rename) { |from, to| moved(from, to) }
      on_success(Dir, :mkdir, :rmdir) { |path| wrote(path) }
      Spy.before(IO.singleton_class, :copy_stream) { |_, (from, to)| copied(from, to) }
    end

    def watch_listings
      dir = Dir.singleton_class
      Spy.before(dir, :children, :entries, :each_child, :foreach, :empty?, :open) { |_, (path)| listed(path) }
      Spy.before(Dir, :initialize) { |_, (path)| listed(path) }
      Spy.before(dir, :glob) { |_, (patterns, *rest)| globbed(patterns, rest.grep(Integer).first, rest.last) }
      Spy.before(dir, :[]) { |_, patterns| globbed(patterns.grep_v(Hash), nil, patterns.last) }
    end

    # Its C code opens the file. The first argument is its own cache.
    def watch_bootsnap
      return unless defined?(::Bootsnap::CompileCache::Native)

      Spy.before(::Bootsnap::CompileCache::Native.singleton_class, :fetch) do |_, (_, *rest)|
        read(rest.grep(String).last) unless rest.grep(String).last.end_with?(".rb")
      end
    end

    def on_success(owner, *names)
      Spy.after(owner.singleton_class, *names) { |_, arguments, result| yield(*arguments) if succeeded?(result) }
    end

    def succeeded?(result) = !Spy::FAILED.equal?(result)

    # Nil for a path that is not watched.
    def locate(target)
      path = @places.of(target) or return
      @changes.looked_at(path)
      path if @places.name(path)
    end

    def opened(target, mode, result = nil)
      read(target) if mode.reads? && !mode.replaces?
      wrote(target, whole: mode.replaces?) if mode.writes? && succeeded?(result)
    end

    def checked(target)
      path = locate(target) unless Bundling.now?
      note(path) if path && !@places.code?(path) && !@places.code?(@places.real(path)) && !scanning?
    end

    def moved(from, to)
      read(from)
      [from, to].each { |path| wrote(path) }
    end

    def copied(from, to)
      read(from)
      wrote(to)
    end

    # What was in a file still matters after something is added to it.
    def wrote(target, whole: true)
      path = locate(target) or return
      @made[path] = true if whole
      Uses.note("wrote:#{@places.name(path)}")
    end

    def note(path) = made?(path) || Uses.note("file:#{@places.name(path)}")

    def made?(path)
      path = path[0, path.rindex("/")] until @made.key?(path) || path.empty?
      !path.empty?
    end

    def scanning? = Spy.calling_file.then { |file| file.b.match?(SCANNERS) && !@places.own_code?(file) }

    def listed(folder, pattern = "*", flags = DOTFILES)
      @places.of(folder)&.then { |path| @changes.listed(path, deep: pattern.include?("/")) }
      path = locate(folder) unless Bundling.now?
      Uses.note("list:#{flags}:#{@places.name(path)}//#{pattern}") if path && !made?(path) && !scanning?
    end

    def globbed(patterns, flags, options)
      options = {} unless options.is_a?(Hash)
      base = options[:base] && PATH.call(options[:base].then { _1.respond_to?(:children) ? _1.to_path : _1 })
      [patterns].flatten.flat_map { |pattern| choices(PATH.call(pattern).b) }.each do |pattern|
        fixed = pattern[FIXED_PART]
        folder = @places.absolute(fixed.gsub(/\\(.)/m, '\1'), base&.b)
        listed(folder, pattern.delete_prefix(fixed), flags || options[:flags] || 0)
      end
    end

    # As in "{/app/views,/gems/x/views}/**/*", where each choice lies in another place.
    def choices(pattern)
      match = LEADING_CHOICE.match(pattern)
      return [pattern] unless match && match[1].match?(%r{(?:\A|,)/})

      match[1].scan(/(?:[^,{}]|\{[^{}]*\})+/).map { |choice| choice + match.post_match }
    end
  end
end
