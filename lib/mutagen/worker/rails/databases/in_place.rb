# frozen_string_literal: true

require_relative "row_copies"

module MutagenWorker
  module Rails
    class Databases
      # Without the right to create databases, the only slot works on the test database itself.
      # Its rows are put back afterwards.
      class InPlace < RowCopies
        def name(_label) = original.name

        def create = save(@slots.first, BASE)

        # Others may be connected to this database, so our sessions carry a name by which to end them.
        def watch
          ENV["PGAPPNAME"] = session_name
          super
        end

        def remove
          slot = @slots.first
          return unless File.exist?(scratch_file(BASE))

          evict(slot)
          restore(slot, BASE) if differs?(slot, BASE)
        end

        private

        def session_name = "mutagen_#{@id[/\h+/]}"

        def evict(_slot)
          return unless original.postgres?

          original.with_connection { |connection| connection.execute(<<~SQL, "SCHEMA") }
            SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE datname = current_database() AND application_name = '#{session_name}' AND pid <> pg_backend_pid()
          SQL
        end
      end
    end
  end
end
