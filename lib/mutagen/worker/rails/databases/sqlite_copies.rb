# frozen_string_literal: true

require_relative "copies"

module MutagenWorker
  module Rails
    class Databases
      # Copies of a SQLite file, in the run's scratch folder. Each is dated 1970, so any write shows in its date.
      class SqliteCopies < Copies
        UNTOUCHED = Time.at(0)
        SIDE_FILES = %w[-wal -journal].freeze

        def name(label) = "#{scratch_file(label)}.sqlite3"

        def create
          if original.exist?
            absorb(original.path, name(BASE))
          else
            File.write(name(BASE), "")
            Schema.load_into(database(BASE)) if Schema.file?(original)
            flush(name(BASE))
          end
          @slots.each { |slot| restore(slot, BASE) }
        end

        def save(slot, snapshot)
          absorb(name(slot), name(snapshot))
          restore(slot, snapshot)
        end

        def restore(slot, snapshot)
          file = name(slot)
          # A new file, not new contents: a process that a test left behind may still hold the old one.
          FileUtils.rm_f([file, "#{file}-shm", *SIDE_FILES.map { "#{file}#{_1}" }])
          IO.copy_stream(name(snapshot), file)
          File.utime(UNTOUCHED, UNTOUCHED, file)
        end

        def intact?(slot)
          file = name(slot)
          File.exist?(file) && File.mtime(file) == UNTOUCHED && !File.size?("#{file}-wal")
        end

        def watch; end

        def changed?(slot, _snapshot) = !intact?(slot)

        # The scratch folder goes as a whole.
        def remove; end

        private

        def absorb(from, to)
          ["", *SIDE_FILES].each { |side| IO.copy_stream(from + side, to + side) if File.exist?(from + side) }
          flush(to)
        end

        # Reading a database plays its journal back, and closing it folds its write-ahead log in.
        def flush(file) = ::SQLite3::Database.new(file) { |database| database.execute("PRAGMA schema_version") }
      end
    end
  end
end
