# frozen_string_literal: true

module MutagenWorker
  # The files that a run's processes are changing, each with a copy of what it held. Workers add to it, and the
  # controller puts the files back from it (Mutagen::Processes::Undo). Paths are bytes.
  class ChangeLog
    # The owner of what boots, slots and loaders do. Tasks are numbered from 1.
    SETUP = 0
    ABSENT = "-"
    FOLDER = "d"
    LARGEST_COPY = 32 << 20
    # Taken early, so that neither a test's stubs nor our own spies see these calls.
    OPEN = IO.method(:sysopen)
    STREAM = Class.new(File) do
      %i[binmode close flock pread size syswrite].each { |name| define_method(name, File.instance_method(name)) }
    end.method(:for_fd)
    LSTAT = File.method(:lstat)
    READLINK = File.method(:readlink)
    COPY = IO.method(:copy_stream)
    APPEND = File::RDWR | File::APPEND | File::CREAT
    REPLACE = File::WRONLY | File::TRUNC | File::CREAT
    LOCK = File::LOCK_EX
    UNLOCK = File::LOCK_UN

    # `kind` is "before", "again" (with no new copy) or "after". `copy` is where the content from before is kept.
    Record = Struct.new(:owner, :kind, :stamp, :path, :copy)

    attr_accessor :offset

    # Tells one state of a path from another. Nil for what cannot be put back.
    def self.stamp(path)
      stat = LSTAT.call(path)
      return FOLDER if stat.directory?
      return "l:#{READLINK.call(path).unpack1("H*")}" if stat.symlink?

      "f:#{stat.mode}:#{stat.mtime.to_i}:#{stat.mtime.nsec}:#{stat.size}" if stat.file? && stat.size <= LARGEST_COPY
    rescue Errno::ENOENT, Errno::ENOTDIR
      ABSENT
    rescue SystemCallError
      nil
    end

    def initialize(scratch)
      @file = "#{scratch}/changes".b
      @offset = 0
    end

    # No file is saved or put back while another process is in such a block.
    def locked
      open_file(@file) do |log|
        Thread.current.thread_variable_set(:mutagen_has_the_log, true)
        log.flock(LOCK)
        @log = log
        yield
      ensure
        # Closing is not enough if another thread has forked meanwhile.
        log.flock(UNLOCK)
        Thread.current.thread_variable_set(:mutagen_has_the_log, nil)
      end
    end

    # A finalizer or a signal's handler can run in the middle of `locked`.
    def held? = Thread.current.thread_variable_get(:mutagen_has_the_log) == true

    # These three go within `locked`. `known` is a stamp that needs no copy. Returns the stamp.
    def before(owner, path, known = nil)
      stamp = ChangeLog.stamp(path) or return
      is_new = stamp != known
      open_file("#{@file}-#{@log.size}", REPLACE) { |copy| copy_into(copy, path) } if is_new && stamp.start_with?("f")
      add(owner, is_new ? "before" : "again", stamp, path)
    end

    # For a file of which no copy is kept: it is put back by being moved again.
    def before_move(owner, from, to) = add(owner, "before", "m:#{from.unpack1("H*")}", to)

    def after(owner, path) = add(owner, "after", ChangeLog.stamp(path) || "?", path)

    # Those that were added since the last call.
    def news
      size = LSTAT.call(@file).size
      return [] if size == @offset

      open_file(@file) { |log| log.pread(size - @offset, @offset) }.scan(/[^\0]*\0/n).map do |line|
        owner, *rest = line.chop.split(/ /n, 4)
        Record.new(owner.to_i, *rest, "#{@file}-#{@offset}").tap { @offset += line.bytesize }
      end
    end

    private

    def add(owner, kind, stamp, path) = @log.syswrite("#{owner} #{kind} #{stamp} ".b << path << "\0") && stamp

    def copy_into(copy, path) = open_file(path, 0) { |original| COPY.call(original, copy) }

    def open_file(path, mode = APPEND)
      stream = STREAM.call(OPEN.call(path, mode)).binmode
      yield stream
    ensure
      stream&.close
    end
  end
end
