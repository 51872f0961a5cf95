# frozen_string_literal: true

require_relative "row_copies"
require_relative "server"

module MutagenWorker
  module Rails
    class Databases
      # For any other adapter: Rails' own tasks build each database from the schema file.
      # Each then gets the original's rows.
      class SchemaCopies < RowCopies
        def create
          server&.open_run(@id[/\h+/])
          @slots.each { |slot| Schema.create(database(slot)) }
          Rows.read(original.exist? ? original : database(@slots.first)).save(scratch_file(BASE))
          @slots.each { |slot| restore(slot, BASE) }
        end

        def after_fork = server&.after_fork

        def remove
          return server.close_run("_mutagen_#{@id}_") if server

          @slots.map { database(_1) }.select(&:exist?).each { Schema.drop(_1) }
        end

        private

        def server = @server ||= (Server.new(original, NAME) if original.mysql?)

        def evict(slot) = server&.with_connection { |connection| server.evict(connection, name(slot)) }
      end
    end
  end
end
