# frozen_string_literal: true

require_relative "change_log"

module MutagenWorker
  # The regular files that this process has opened, as Linux lists them. Elsewhere it knows of none.
  module OpenFiles
    FOLDER = "/proc/self/fd"
    # Ruby opens every file with it. Those without are the streams that this process was given.
    CLOSE_ON_EXEC = 0o2000000
    # Taken early, so that neither a test's stubs nor our own spies see these calls.
    CHILDREN = Dir.method(:children)
    STAT = File.method(:stat)
    READ = IO.method(:read)
    FOR_FD = IO.method(:for_fd)
    WRITES = File::WRONLY | File::RDWR
    KEPT_FLAGS = WRITES | File::APPEND

    Handle = Struct.new(:number, :path, :offset, :flags, :locked)

    class << self
      def written = all.select { |handle| handle.flags.anybits?(WRITES) }.map(&:path).uniq

      # A fork shares each file's position and `flock` with its parent, and so with every later fork. One that is
      # locked stays shared, or this process would wait for its parent's lock.
      def part_from_parent = all.reject(&:locked).each { |handle| reopen(handle) }

      private

      def all
        CHILDREN.call(FOLDER).filter_map { |number| describe(number.to_i) }.select { _1.flags.anybits?(CLOSE_ON_EXEC) }
      rescue SystemCallError
        []
      end

      def describe(number)
        return unless STAT.call("#{FOLDER}/#{number}").file?

        facts = READ.call("#{FOLDER}info/#{number}")
        Handle.new(number, ChangeLog::READLINK.call("#{FOLDER}/#{number}").b, facts[/^pos:\s*(\d+)/, 1].to_i,
                   facts[/^flags:\s*(\d+)/, 1].to_i(8), facts.match?(/^lock:/))
      rescue SystemCallError
        nil
      end

      def reopen(handle)
        own = FOR_FD.call(ChangeLog::OPEN.call("#{FOLDER}/#{handle.number}", handle.flags & KEPT_FLAGS))
        own.sysseek(handle.offset)
        FOR_FD.call(handle.number, autoclose: false).reopen(own).autoclose = false
      rescue SystemCallError
        nil # It may no longer be opened, and stays shared.
      ensure
        own&.close
      end
    end
  end
end
