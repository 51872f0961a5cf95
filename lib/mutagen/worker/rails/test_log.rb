# frozen_string_literal: true

module MutagenWorker
  module Rails
    # A run logs each query of each test many times over, which would fill the disk. Tests may read the log, so it is
    # written as usual, and cut back to the size that it had.
    class TestLog
      SLACK = 64 * 1024 * 1024

      def initialize(note)
        @note = note
      end

      def remember_size
        log = ::Rails.application.config.paths["log"].first
        File.write(@note, "#{File.size(log)} #{File.expand_path(log, ::Rails.root)}") if log && File.file?(log)
      end

      def trim_if_large = trim(SLACK)

      def trim(slack = 0)
        return unless File.exist?(@note)

        size, log = File.binread(@note).split(" ", 2)
        File.truncate(log, size.to_i) if File.size?(log).to_i > size.to_i + slack
      end
    end
  end
end
