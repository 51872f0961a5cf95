# frozen_string_literal: true

require_relative "../probes/spy"
require_relative "change_log"
require_relative "file_mode"

module MutagenWorker
  # Tells Changes of each path just before Ruby changes it.
  class Writes
    CHILDREN = Dir.method(:children)

    def initialize(places, changes)
      @places = places
      @changes = changes
    end

    def watch
      watch_contents
      spy(File, :delete, :unlink) { |*paths| paths.each { |path| changing(path, if_there: true) } }
      spy(File, :symlink, :link) { |_, path| changing(path, if_there: false) }
      spy(File, :rename) { |from, to| moving(entry(from), entry(to)) }
      spy(Dir, :mkdir) { |path| changing(path, if_there: false) }
      spy(Dir, :rmdir, :delete, :unlink) { |path| changing(path, if_there: true) }
    end

    # Its C code opens the file, and it loads without passing any hook.
    def watch_gzip
      return if @watches_gzip || Object.autoload?(:Zlib) || !defined?(::Zlib::GzipWriter)

      @watches_gzip = Spy.before(::Zlib::GzipWriter.singleton_class, :open) { |_, (path)| opening(path, ["w"]) }
    end

    private

    def watch_contents
      Spy.also_before(File, :initialize) { |_, (path, *rest)| opening(path, rest) }
      Spy.also_before(Kernel, :open) { |_, (path, *rest)| opening(path, rest) }
      Spy.also_before(IO.singleton_class, :sysopen) { |_, (path, *rest)| opening(path, rest) }
      spy(IO, :write, :binwrite) { |path| writing(path) }
      spy(IO, :copy_stream) { |_, path| writing(path) }
      spy(File, :truncate) { |path| writing(path) }
      spy(File, :chmod) { |_, *paths| paths.each { |path| writing(path) } }
    end

    def spy(owner, *names)
      first = proc { |_, arguments| yield(*arguments) }
      Spy.around(owner.singleton_class, names, first, proc { @changes.changed(finished: true) }, again: true)
    end

    def opening(target, arguments)
      return unless FileMode.of(arguments).writes?

      writing(target)
      @changes.changed(finished: false)
    end

    # Through any link.
    def writing(target) = entry(target)&.then { |path| @changes.changing(@places.real(path)) }

    # One name for a path, whichever links to its folders it goes through.
    def entry(target)
      folder, _, name = @places.of(target)&.rpartition("/")
      "#{@places.real(folder)}/#{name}" if name
    end

    # Otherwise the call will fail.
    def changing(target, if_there:)
      path = entry(target) or return
      (ChangeLog.stamp(path) != ChangeLog::ABSENT) == if_there ? @changes.changing(path) : @changes.looked_at(path)
    end

    def moving(from, to)
      @changes.moving(from, to)
      return unless ChangeLog.stamp(from) == ChangeLog::FOLDER && @changes.state?(from)

      CHILDREN.call(from).each { |name| moving("#{from}/#{name.b}", "#{to}/#{name.b}") }
    end
  end
end
