# frozen_string_literal: true

require_relative "database"

module MutagenWorker
  module Rails
    class Databases
      # An in-memory SQLite database dies with its connection, which cannot cross a fork. So it is saved to a file
      # before the fork and read back on the next connection. Each process has its own, and none needs a reset.
      class MemoryDatabases
        def initialize(scratch)
          @scratch = scratch
          @saved = {}
        end

        def save(pool)
          config = pool.db_config
          connection = pool.connections.first if Database.of(config).memory?
          return unless connection

          file = File.join(@scratch, "rails-memory-#{Random.urandom(8).unpack1("H*")}.sqlite3")
          ::SQLite3::Database.new(file) { |copy| transfer(from: raw(connection), to: copy) }
          @saved[key(config)] = file
        end

        def restore(config, connection)
          file = @saved.delete(key(config))
          ::SQLite3::Database.new(file) { |copy| transfer(from: copy, to: raw(connection)) } if file
        end

        private

        # Connections that share a cache share a database; any other has its own.
        def key(config)
          config.database.to_s.include?("cache=shared") ? config.database : [config.name, config.database]
        end

        # Asking for the raw connection switches lazy transactions off.
        def raw(connection) = connection.raw_connection.tap { connection.enable_lazy_transactions! }

        def transfer(from:, to:)
          backup = ::SQLite3::Backup.new(to, "main", from, "main")
          backup.step(-1)
          backup.finish
        end
      end
    end
  end
end
