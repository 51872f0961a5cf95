# frozen_string_literal: true

require_relative "tables"

module MutagenWorker
  module Rails
    class Databases
      # In PostgreSQL a parent table shows the rows of its partitions and heirs too, and a trigger may add more.
      class PostgresTables < Tables
        TRIGGERS = <<~SQL
          SELECT c.oid::regclass::text, quote_ident(tgname) FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
          WHERE NOT tgisinternal AND tgenabled = 'O' AND c.relkind IN ('r', 'p') AND pg_has_role(c.relowner, 'USAGE')
        SQL
        HEIRS_OFF_THE_PATH = <<~SQL
          DISTINCT c.oid::regclass::text FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid
          WHERE c.relkind = 'r' AND NOT relispartition AND pg_table_is_visible(inhparent)
            AND NOT pg_table_is_visible(c.oid) AND has_table_privilege(c.oid, 'SELECT')
        SQL

        def names = super - tables_where("relispartition") + select(HEIRS_OFF_THE_PATH)

        def source(table)
          @partitioned ||= tables_where("relkind = 'p'")
          @partitioned.include?(table) ? super : "ONLY #{super}"
        end

        # Rails knows of generated columns only from 7.0 on.
        def columns(table)
          relation = @connection.quote(@connection.quote_table_name(table))
          generated = select("attname FROM pg_attribute WHERE attrelid = #{relation}::regclass AND attgenerated <> ''")
          super.reject { |column| generated.include?(column.name) }
        end

        # Every type is read back from its text.
        def field(column) = "#{super}::text"
        def literal(value, _column) = @connection.quote(value)

        # For identity columns.
        def values_keyword = "OVERRIDING SYSTEM VALUE VALUES"

        # Within a transaction, so that a failure leaves them on.
        def without_triggers
          triggers = @connection.select_rows(TRIGGERS, "SCHEMA")
          switch(triggers, "DISABLE")
          yield
          # A table with checks pending cannot be altered.
          @connection.execute("SET CONSTRAINTS ALL IMMEDIATE", "SCHEMA")
          switch(triggers, "ENABLE")
        end

        private

        def select(sql) = @connection.select_values("SELECT #{sql}", "SCHEMA")

        def tables_where(condition) = select("relname FROM pg_class WHERE #{condition} AND pg_table_is_visible(oid)")

        def switch(triggers, state)
          triggers.each { |table, name| @connection.execute("ALTER TABLE #{table} #{state} TRIGGER #{name}", "SCHEMA") }
        end
      end
    end
  end
end
