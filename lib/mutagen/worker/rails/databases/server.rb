# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # What Mutagen asks of a PostgreSQL or MySQL server itself, as opposed to one of its databases.
      #
      # A run holds an advisory lock named by its token. The server frees the lock however the run ends, so databases
      # whose lock is free are a dead run's, whichever machine it ran on.
      class Server
        # `pattern` matches the names of Mutagen's databases, and captures the token of their run.
        def initialize(database, pattern)
          @database = database
          @pattern = pattern
          @holder = nil
        end

        def open_run(token)
          @holder = maintenance_database.connect
          @holder.get_advisory_lock(token.hex)
          (runs(@holder).keys - [token]).each { |other| remove_dead_run(other) }
        end

        def close_run(suffix)
          with_connection do |connection|
            runs(connection).values.flatten.select { _1.include?(suffix) }.each { drop(connection, _1) }
          end
          @holder&.disconnect!
          @holder = nil
        end

        # The socket is the parent's, and closing it here would free the lock.
        def after_fork
          @holder&.discard!
          @holder = nil
        end

        # Not the lock's connection, which a restart of the server would have ended.
        def with_connection(&block) = maintenance_database.with_connection(&block)

        def drop(connection, name)
          evict(connection, name)
          connection.execute("DROP DATABASE IF EXISTS #{connection.quote_column_name(name)}", "SCHEMA")
        end

        # A killed child's query runs on, and keeps its locks.
        def evict(connection, name)
          if @database.postgres?
            connection.execute(<<~SQL, "SCHEMA")
              SELECT pg_terminate_backend(pid) FROM pg_stat_activity
              WHERE datname = #{connection.quote(name)} AND usename = session_user
            SQL
          else
            sessions = "SELECT id FROM information_schema.processlist WHERE db = #{connection.quote(name)}"
            connection.select_values(sessions, "SCHEMA").each { kill_session(connection, _1) }
          end
        end

        private

        def maintenance_database
          @database.postgres? ? @database.renamed("postgres", schema_search_path: "public") : @database.renamed(nil)
        end

        def runs(connection)
          sql = @database.postgres? ? "SELECT datname FROM pg_database" : "SHOW DATABASES"
          connection.select_values(sql, "SCHEMA").grep(@pattern).group_by { |name| name[@pattern, "token"] }
        end

        def remove_dead_run(token)
          return unless @holder.get_advisory_lock(token.hex)

          runs(@holder).fetch(token, []).each { drop(@holder, _1) }
          @holder.release_advisory_lock(token.hex)
        rescue ::ActiveRecord::StatementInvalid
          nil # Another user's databases are not ours to drop.
        end

        def kill_session(connection, id)
          connection.execute("KILL #{Integer(id)}", "SCHEMA")
        rescue ::ActiveRecord::StatementInvalid
          nil # It has ended by itself.
        end
      end
    end
  end
end
