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
    STREAM = File.method(:for_fd)
    LSTAT = File.method(:lstat)
    READLINK = File.method(:readlink)
    COPY = IO.method(:copy_stream)
    APPEND = File::RDWR | File::APPEND | File::CREAT
    LOCK = File::LOCK_EX
    UNLOCK = File::LOCK_UN

    # `kind` is "before" or "after". `copy` is where the content from before is kept.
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
    end

    def initialize(scratch)
      @file = "#{scratch}/changes".b
      @offset = 0
    end

    # No file is saved or put back while another process is in such a block.
    def locked
      open_file(@file) do |log|
        log.flock(LOCK)
        @log = log
        yield
      ensure
        # Closing is not enough if another thread has forked meanwhile.
        log.flock(UNLOCK)
      end
    end

    # Within `locked`.
    def before(owner, path)
      stamp = ChangeLog.stamp(path) or return
      open_file("#{@file}-#{@log.size}") { |copy| copy_into(copy, path) } if stamp.start_with?("f")
      @log.syswrite("#{owner} before #{stamp} ".b << path << "\0")
    end

    # Within `locked`.
    def after(owner, path) = @log.syswrite("#{owner} after #{ChangeLog.stamp(path) || "?"} ".b << path << "\0")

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

    def copy_into(copy, path) = open_file(path, 0) { |original| COPY.call(original, copy) }

    def open_file(path, mode = APPEND)
      stream = STREAM.call(OPEN.call(path, mode)).binmode
      yield stream
    ensure
      stream&.close
    end
  end
end
