# frozen_string_literal: true

require "fileutils"
require "set"
require_relative "../worker/files/change_log"

module Mutagen
  module Processes
    # Brings paths back to what the ChangeLog's records say they held.
    class Restoration
      LOG = MutagenWorker::ChangeLog

      # `busy` are the paths that tasks which are still running have changed.
      def initialize(records, busy:)
        @records = records.reject { |record| LOG.stamp(record.path) == record.stamp }.sort_by(&:path)
        @known = (records.map(&:path) + busy).to_set
      end

      # Returns the records that it could not carry out.
      def call
        moves, others = without_shared_folders.partition { |record| record.stamp.start_with?("m") }
        stuck = moves.reject { |record| attempt { move_back(record) } }
        stuck += others.reverse.reject { |record| attempt { remove(record) } }
        stuck + (others - stuck).reject { |record| attempt { restore(record) } }
      end

      private

      # A new folder that also holds what another program wrote stays whole: a test would take half of it for all.
      def without_shared_folders
        kept = @records.select { |record| record.stamp == LOG::ABSENT && holds_others?(record.path) }
        folders = kept.map { |record| "#{record.path}/" }
        @records.reject { |record| "#{record.path}/".start_with?(*folders) }
      end

      def holds_others?(path)
        LOG.stamp(path) == LOG::FOLDER && Dir.children(path).any? { |name| !@known.include?("#{path}/#{name.b}") }
      rescue SystemCallError
        true
      end

      def attempt
        yield
        true
      rescue SystemCallError
        false
      end

      def move_back(record)
        from = [record.stamp.delete_prefix("m:")].pack("H*")
        return if LOG.stamp(from) != LOG::ABSENT || LOG.stamp(record.path) == LOG::ABSENT

        FileUtils.mkdir_p(File.dirname(from))
        File.rename(record.path, from)
      end

      # A file that is only to get its old content stays, with its owner and its other names.
      def remove(record)
        now = LOG.stamp(record.path)
        return if [LOG::ABSENT, record.stamp].include?(now) || [now, record.stamp].all? { _1&.start_with?("f") }

        now == LOG::FOLDER ? Dir.rmdir(record.path) : File.delete(record.path)
      end

      def restore(record)
        kind, *details = record.stamp.split(":")
        FileUtils.mkdir_p(kind == LOG::FOLDER ? record.path : File.dirname(record.path)) unless kind == LOG::ABSENT
        File.symlink(details.pack("H*"), record.path) if kind == "l"
        restore_file(record, *details.map(&:to_i)) if kind == "f"
      end

      def restore_file(record, mode, seconds, nanoseconds, _size)
        File.chmod(mode | 0o200, record.path) if File.exist?(record.path)
        IO.copy_stream(record.copy, record.path)
        File.chmod(mode, record.path)
        File.utime(Time.now, Time.at(seconds, nanoseconds, :nsec), record.path)
      end
    end
  end
end
