# frozen_string_literal: true

require_relative "files/open_files"

module MutagenWorker
  # What this process has outside its own memory that its forks would share, and that cannot be put back. In words.
  module SharedState
    SQLITE = "SQLite format 3"

    class << self
      # Such as a fake server, which would remember one mutant's tests in the next's.
      def rubies
        own = File.readlink("/proc/self/exe")
        Dir["/proc/self/task/*/children"].flat_map { |list| File.read(list).split }.filter_map do |pid|
          "a Ruby process that the suite starts first" if File.readlink("/proc/#{pid}/exe") == own
        rescue SystemCallError
          nil
        end
      rescue SystemCallError
        []
      end

      def databases
        files = OpenFiles.written.select { |path| File.file?(path) && File.binread(path, SQLITE.size) == SQLITE }
        files.map { |path| "an open connection to #{File.basename(path).force_encoding(Encoding::UTF_8).scrub}" }
      end
    end
  end
end
