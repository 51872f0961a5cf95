# frozen_string_literal: true

require_relative "copies"
require_relative "rows"

module MutagenWorker
  module Rails
    class Databases
      # Copies whose snapshots are files of rows, for where a server cannot copy a database.
      class RowCopies < Copies
        def save(slot, snapshot) = Rows.read(database(slot)).save(scratch_file(snapshot))

        def restore(slot, snapshot)
          evict(slot)
          Rows.open(scratch_file(snapshot)).write(database(slot))
        end

        def differs?(slot, snapshot) = Rows.read(database(slot)) != Rows.open(scratch_file(snapshot))
      end
    end
  end
end
