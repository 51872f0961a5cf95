# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # Rails' own database tasks. They move the app's connection, so each runs in a fork.
      module Schema
        class Failed < StandardError; end

        class << self
          def file?(database)
            config = database.config
            before_rails7 = !tasks.respond_to?(:schema_dump_path)
            file = before_rails7 ? tasks.dump_filename(config.name) : tasks.schema_dump_path(config)
            !file.nil? && File.exist?(file)
          end

          def create(database)
            in_fork { tasks.create(database.config) }
            load_into(database)
          end

          def load_into(database)
            raise Failed, "there is no schema file for it" unless file?(database)

            in_fork do
              ::ActiveRecord::Base.establish_connection(database.config)
              tasks.load_schema(database.config)
              ::ActiveRecord::Base.connection_pool.disconnect!
            end
          end

          def drop(database) = in_fork { tasks.drop(database.config) }

          private

          def tasks = ::ActiveRecord::Tasks::DatabaseTasks

          def in_fork(&task)
            IO.pipe(binmode: true) do |reader, writer|
              pid = fork { perform(writer, &task) }
              writer.close
              message = reader.read.force_encoding(Encoding::UTF_8).scrub
              raise Failed, message unless Process.wait2(pid).last.success?
            end
          end

          def perform(errors)
            ENV["VERBOSE"] = "false"
            yield
            exit!(0)
          rescue StandardError, ScriptError, SystemExit => e
            errors.write(e.message)
          ensure
            exit!(1)
          end
        end
      end
    end
  end
end
