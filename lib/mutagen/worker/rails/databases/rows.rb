# frozen_string_literal: true

require_relative "postgres_tables"

module MutagenWorker
  module Rails
    class Databases
      # All the rows of a database, as SQL that any adapter can insert again.
      class Rows
        BATCH = 200

        class << self
          def read(database)
            database.with_connection do |connection|
              tables = Tables.of(connection)
              new(parents_first(connection, tables.names.sort).to_h { [_1, inserts(connection, tables, _1)] })
            end
          end

          def open(file) = new(Marshal.load(File.binread(file))) # rubocop:disable Security/MarshalLoad

          private

          # Only a superuser may switch off PostgreSQL's foreign keys.
          def parents_first(connection, tables)
            entered = {}
            visit = lambda do |table|
              next [] if entered[table]

              entered[table] = true
              (connection.foreign_keys(table).map(&:to_table) & tables).flat_map(&visit) << table
            end
            tables.flat_map(&visit)
          end

          def inserts(connection, tables, table)
            columns = tables.columns(table)
            names = columns.map { connection.quote_column_name(_1.name) }.join(", ")
            values(connection, tables, table, columns).each_slice(BATCH).map do |rows|
              "INSERT INTO #{connection.quote_table_name(table)} (#{names}) #{tables.values_keyword} #{rows.join(", ")}"
            end
          end

          # Shorter and lower ids come first, so a row mostly follows the one that it refers to.
          def values(connection, tables, table, columns)
            sql = "SELECT #{columns.map { tables.field(_1) }.join(", ")} FROM #{tables.source(table)}"
            rows = connection.select_rows(sql, "SCHEMA").map do |row|
              row.zip(columns).map { |value, column| tables.literal(value, column) }
            end
            rows.sort_by { |row| [row.first.size, row] }.map { |row| "(#{row.join(", ")})" }
          end
        end

        attr_reader :inserts

        def initialize(inserts)
          @inserts = inserts
        end

        def ==(other) = inserts == other.inserts

        def save(file) = File.binwrite(file, Marshal.dump(inserts))

        def write(database)
          database.with_connection do |connection|
            connection.disable_referential_integrity { connection.transaction { replace(connection) } }
            inserts.each_key { connection.reset_pk_sequence!(_1) } if connection.respond_to?(:reset_pk_sequence!)
          end
        end

        private

        def replace(connection)
          tables = Tables.of(connection)
          tables.without_triggers do
            inserts.keys.reverse_each { connection.execute("DELETE FROM #{tables.source(_1)}", "SCHEMA") }
            inserts.values.flatten.each { |sql| connection.execute(sql, "SCHEMA") }
          end
        end
      end
    end
  end
end
