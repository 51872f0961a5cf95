# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # How the rows of a connection's tables are read and written again, each exactly once.
      class Tables
        def self.of(connection) = (connection.adapter_name.start_with?("Post") ? PostgresTables : self).new(connection)

        def initialize(connection)
          @connection = connection
        end

        def names = @connection.tables

        # What to select and delete from.
        def source(table) = @connection.quote_table_name(table)

        def columns(table) = @connection.columns(table).reject { _1.respond_to?(:virtual?) && _1.virtual? }

        def field(column) = @connection.quote_column_name(column.name)

        def literal(value, column)
          @connection.quote(value && column.type == :binary ? ::ActiveModel::Type::Binary::Data.new(value) : value)
        end

        def values_keyword = "VALUES"

        def without_triggers = yield
      end
    end
  end
end
