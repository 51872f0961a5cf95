# frozen_string_literal: true

require_relative "copies"
require_relative "rows"
require_relative "server"

module MutagenWorker
  module Rails
    class Databases
      # Copies of a PostgreSQL database, which the server makes from a template.
      class PostgresCopies < Copies
        USER_RELATIONS = <<~SQL
          FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
          WHERE n.nspname !~ '^pg_' AND n.nspname <> 'information_schema' AND c.relkind IN ('r', 'm', 'v', 'i', 'p')
        SQL
        TABLES = "SELECT c.oid::regclass::text #{USER_RELATIONS} AND c.relkind IN ('r', 'm') AND c.relispopulated " \
                 "AND has_table_privilege(c.oid, 'SELECT') ORDER BY 1".freeze
        STRUCTURE = "SELECT attrelid::regclass::text, attname, atttypid, attnotnull FROM pg_attribute " \
                    "WHERE attnum > 0 AND attrelid IN (SELECT c.oid #{USER_RELATIONS})".freeze
        SETTINGS = <<~SQL
          SELECT unnest(setconfig) FROM pg_db_role_setting JOIN pg_database d ON d.oid = setdatabase
          WHERE datname = %<name>s AND setrole IN (0, (SELECT oid FROM pg_roles WHERE rolname = session_user))
          ORDER BY setrole
        SQL

        def create
          server.open_run(@id[/\h+/])
          create_base
          File.write(scratch_file(BASE), fingerprint(BASE))
          @slots.each { |slot| restore(slot, BASE) }
        end

        def save(slot, snapshot)
          File.write(scratch_file(snapshot), fingerprint(slot))
          server.with_connection do |connection|
            server.evict(connection, name(slot))
            clone_database(connection, name(slot), name(snapshot))
          end
        end

        def restore(slot, snapshot)
          server.with_connection do |connection|
            server.drop(connection, name(slot))
            clone_database(connection, name(snapshot), name(slot))
          end
        end

        # Many tests commit rows and delete them again, and reading every table costs less than a new database.
        def differs?(slot, snapshot)
          fingerprint(slot) != File.read(scratch_file(snapshot))
        rescue ::ActiveRecord::ActiveRecordError
          true
        end

        def after_fork = server.after_fork

        def remove
          server.close_run("_mutagen_#{@id}_")
        rescue ::ActiveRecord::ConnectionNotEstablished, ::ActiveRecord::NoDatabaseError
          nil # Out of reach: either nothing was made, or the next run removes it.
        end

        private

        def server = @server ||= Server.new(original, NAME)

        # A template must exist, be ours and have no other session. Failing that, there is the schema file.
        def create_base
          server.with_connection { |connection| clone_database(connection, original.name, name(BASE)) }
        rescue ::ActiveRecord::StatementInvalid
          Schema.create(database(BASE))
          Rows.read(original).write(database(BASE)) if original.exist?
        end

        def clone_database(connection, from, to)
          quoted = [to, from].map { connection.quote_column_name(_1) }
          connection.execute("CREATE DATABASE #{quoted.join(" TEMPLATE ")}", "SCHEMA")
          settings = connection.select_values(format(SETTINGS, name: connection.quote(original.name)), "SCHEMA")
          settings.each { |setting| copy_setting(connection, quoted.first, *setting.split("=", 2)) }
        end

        # A template does not pass on `ALTER DATABASE ... SET`. Going through the session spares quoting a list.
        def copy_setting(connection, database, name, value)
          connection.transaction do
            arguments = [name, value].map { connection.quote(_1) }.join(", ")
            connection.execute("SELECT set_config(#{arguments}, true)", "SCHEMA")
            connection.execute("ALTER DATABASE #{database} SET #{name} FROM CURRENT", "SCHEMA")
          end
        rescue ::ActiveRecord::StatementInvalid
          nil # Only a superuser may set it.
        end

        def fingerprint(label)
          database(label).with_connection do |connection|
            connection.execute("SET lock_timeout = '1s'", "SCHEMA")
            sources = ["(#{STRUCTURE})", *connection.select_values(TABLES, "SCHEMA")]
            sums = sources.map { "SELECT count(*) || ':' || coalesce(sum(hashtext(t.*::text)), 0) FROM #{_1} t" }
            connection.select_value("SELECT array_to_string(ARRAY[(#{sums.join("), (")})], ' ')", "SCHEMA")
          end
        end
      end
    end
  end
end
