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
      spy(File, :rename) { |from, to| moving(@places.of(from), @places.of(to)) }
      spy(Dir, :mkdir) { |path| changing(path, if_there: false) }
      spy(Dir, :rmdir, :delete, :unlink) { |path| changing(path, if_there: true) }
    end

    private

    def watch_contents
      Spy.also_before(File, :initialize) { |_, (path, *rest)| opening(path, rest) }
      Spy.also_before(Kernel, :open) { |_, (path, *rest)| opening(path, rest) }
      spy(IO, :sysopen) { |path, *rest| opening(path, rest) }
      spy(IO, :write, :binwrite) { |path| writing(path) }
      spy(IO, :copy_stream) { |_, path| writing(path) }
      spy(File, :truncate) { |path| writing(path) }
      spy(File, :chmod) { |_, *paths| paths.each { |path| writing(path) } }
    end

    def spy(owner, *names) = Spy.also_before(owner.singleton_class, *names) { |_, arguments| yield(*arguments) }

    def opening(target, arguments)
      writing(target) if FileMode.of(arguments).writes?
    end

    # Through any link.
    def writing(target) = @places.of(target)&.then { |path| @changes.changing(@places.real(path)) }

    # Otherwise the call will fail.
    def changing(target, if_there:)
      path = @places.of(target) or return
      (ChangeLog.stamp(path) != ChangeLog::ABSENT) == if_there ? @changes.changing(path) : @changes.looked_at(path)
    end

    def moving(from, to)
      [from, to].each { |path| @changes.changing(path) }
      return unless ChangeLog.stamp(from) == ChangeLog::FOLDER

      CHILDREN.call(from).each { |name| moving("#{from}/#{name.b}", "#{to}/#{name.b}") }
    end
  end
end
