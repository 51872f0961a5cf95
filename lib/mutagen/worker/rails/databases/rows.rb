# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # All the rows of a database, as SQL that any adapter can insert again.
      class Rows
        BATCH = 200

        class << self
          def read(database)
            database.with_connection do |connection|
              new(parents_first(connection).to_h { |table| [table, inserts(connection, table)] })
            end
          end

          def open(file) = new(Marshal.load(File.binread(file))) # rubocop:disable Security/MarshalLoad

          private

          # Only a superuser may switch off PostgreSQL's foreign keys.
          def parents_first(connection)
            tables = connection.tables.sort
            entered = {}
            visit = lambda do |table|
              next [] if entered[table]

              entered[table] = true
              (connection.foreign_keys(table).map(&:to_table) & tables).flat_map(&visit) << table
            end
            tables.flat_map(&visit)
          end

          def inserts(connection, table)
            columns = connection.columns(table).reject { |column| column.respond_to?(:virtual?) && column.virtual? }
            names = columns.map { connection.quote_column_name(_1.name) }.join(", ")
            quoted = connection.quote_table_name(table)
            values(connection, quoted, columns).each_slice(BATCH).map do |rows|
              "INSERT INTO #{quoted} (#{names}) VALUES #{rows.join(", ")}"
            end
          end

          # Shorter and lower ids come first, so a row mostly follows the one that it refers to.
          def values(connection, table, columns)
            fields = columns.map { field(connection, _1) }
            rows = connection.select_rows("SELECT #{fields.join(", ")} FROM #{table}", "SCHEMA").map do |row|
              row.zip(columns).map { |value, column| literal(connection, value, column) }
            end
            rows.sort_by { |row| [row.first.size, row] }.map { |row| "(#{row.join(", ")})" }
          end

          # PostgreSQL reads every type back from its text.
          def field(connection, column)
            name = connection.quote_column_name(column.name)
            postgres?(connection) ? "#{name}::text" : name
          end

          def literal(connection, value, column)
            binary = value && column.type == :binary && !postgres?(connection)
            connection.quote(binary ? ::ActiveModel::Type::Binary::Data.new(value) : value)
          end

          def postgres?(connection) = connection.adapter_name.start_with?("Post")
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
          inserts.keys.reverse_each { connection.execute("DELETE FROM #{connection.quote_table_name(_1)}", "SCHEMA") }
          inserts.values.flatten.each { |sql| connection.execute(sql, "SCHEMA") }
        end
      end
    end
  end
end
