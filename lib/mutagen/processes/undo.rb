# frozen_string_literal: true

require "fileutils"
require_relative "../worker/files/change_log"

module Mutagen
  module Processes
    # Puts back the files that the workers changed: a task's when it ends, and the setup's when its boot does.
    # A file that someone else has changed since is left as it is.
    class Undo
      LOG = MutagenWorker::ChangeLog

      # `original` is the record of what it held. `stamp` is how the workers left it, unless one is still `writing`.
      Change = Struct.new(:original, :owners, :writing, :stamp) do
        def untouched_by_others?(now) = writing.any? || stamp == (now || "?")
      end

      def initialize(scratch)
        scratch.write("changes", "")
        @log = LOG.new(scratch.root)
        @turn = Mutex.new
        @hooks_turn = Mutex.new
        @of_tasks = {}
        @of_setup = {}
        @starts = {}
        @tasks = @setup_records = 0
      end

      # Yields what a worker needs in order to log a task's changes. `from_scratch` takes the setup's away meanwhile.
      def around_task(from_scratch: false)
        ticket = locked { begin_task }
        locked { hide_setup(ticket[:owner]) } if from_scratch
        yield ticket
      ensure
        locked { end_task(ticket[:owner]) } if ticket
      end

      # The suite's first hooks run in every slot. If those of one change files, the others take turns.
      def around_hooks
        @hooks_turn.synchronize do
          next if @hooks_are_harmless

          before = locked { @setup_records }
          return yield.tap { @hooks_are_harmless = locked { @setup_records } == before }
        end
        yield
      end

      # Once no worker is running.
      def everything
        locked do
          [@of_tasks, @of_setup].each { |changes| put_back(changes.values).then { changes.clear } }
          @hooks_are_harmless = false
        end
      rescue SystemCallError
        nil # The temporary folder has gone, and the run will say so.
      end

      private

      # A job's thread must not be killed with a file half written.
      def locked
        @turn.synchronize do
          Thread.handle_interrupt(Object => :never) do
            @log.locked do
              @log.news.each { |record| note(record) }
              yield
            end
          end
        end
      end

      def begin_task
        beside = @starts.keys
        @starts[@tasks += 1] = @log.offset
        { owner: @tasks, from: @starts.values.min, beside: beside }
      end

      # A folder that still holds another task's files waits for that task.
      def end_task(owner)
        @starts.delete(owner)
        @of_tasks.each_value { |change| change.owners &= @starts.keys }
        done = @of_tasks.values.select { |change| change.owners.empty? }
        waiting = put_back(done).then { |failed| @starts.empty? ? [] : failed }
        (done - waiting).each { |change| FileUtils.rm_f(@of_tasks.delete(change.original.path).original.copy) }
      end

      def hide_setup(owner)
        @of_setup.each_key { |path| @log.before(owner, path) }
        put_back(@of_setup.values)
      end

      def note(record)
        @setup_records += 1 if record.owner == LOG::SETUP
        changes = record.owner == LOG::SETUP ? @of_setup : @of_tasks
        record.kind == "after" ? note_after(changes[record.path], record) : note_before(changes, record)
      end

      def note_before(changes, record)
        is_known = record.kind == "again" || changes[record.path]&.untouched_by_others?(record.stamp)
        is_known ? FileUtils.rm_f(record.copy) : changes[record.path] = Change.new(record, [], [], nil)
        change = changes[record.path] or return
        change.owners |= [record.owner]
        change.writing |= [record.owner]
      end

      def note_after(change, record)
        change&.writing&.delete(record.owner)
        change&.stamp = record.stamp
      end

      # Returns those that could not be.
      def put_back(changes)
        due = changes.select { |change| change.untouched_by_others?(LOG.stamp(change.original.path)) }
        stuck = Restoration.new(due.map(&:original), busy: @of_tasks.keys - changes.map { _1.original.path }).call
        due.select { |change| stuck.include?(change.original) }
      end
    end
  end
end
