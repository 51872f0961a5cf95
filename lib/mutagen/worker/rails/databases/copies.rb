# frozen_string_literal: true

require_relative "schema"
require_relative "slot_database"
require_relative "write_watch"

module MutagenWorker
  module Rails
    class Databases
      # The copies of one test database: one for each slot to work on, and snapshots to go back to.
      # A subclass adds `create`, `save(slot, snapshot)`, `restore(slot, snapshot)`, `differs?(slot, snapshot)`
      # and `remove`.
      class Copies
        BASE = SlotDatabase::BASE
        NAME = /_mutagen_(?<token>\h{8})_\d+_\w+\z/
        # With the longest suffix, this stays within PostgreSQL's 63 bytes.
        STEM_BYTES = 26

        attr_reader :original

        def initialize(original, id:, slots:, scratch:)
          @original = original
          @id = id
          @slots = slots
          @scratch = scratch
          @writes = WriteWatch.new
        end

        # It starts with the original's name, because servers grant rights by patterns such as "shop_test%".
        def name(label) = "#{original.name.byteslice(0, STEM_BYTES).scrub("")}_mutagen_#{@id}_#{label}"

        # False if the slot's database is seen to have changed since it was last saved or restored.
        def intact?(_slot) = true

        # Calls the block when this process first runs SQL that could be committed.
        def watch(&on_write) = @writes.start(&on_write)

        def changed?(slot, snapshot) = @writes.seen? && differs?(slot, snapshot)

        def after_fork; end

        private

        def database(label) = original.renamed(name(label))

        def scratch_file(label) = File.join(@scratch, "rails-#{@id}-#{label}")
      end
    end
  end
end
