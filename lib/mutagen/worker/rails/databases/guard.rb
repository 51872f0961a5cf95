# frozen_string_literal: true

require_relative "database"

module MutagenWorker
  module Rails
    class Databases
      # The tests would run against a database that holds real data.
      class Refusal < StandardError; end

      # Keeps mutants, which may delete anything, away from development and production databases.
      module Guard
        ENVIRONMENTS = %w[development staging production].freeze
        TEST_WORDS = %w[test tests testing spec specs].freeze
        REAL_WORDS = %w[dev development staging prod production].freeze

        class << self
          # Needs no connection. A name that says "test" passes, as CI often gives one URL to every environment.
          def check_configuration(database)
            return if database.memory? || database.name.empty? || named_for?(TEST_WORDS, database)

            environment = environment_sharing(database)
            refuse(database, "is also the #{environment} database") if environment
            refuse(database, "is named like a development or production one") if named_for?(REAL_WORDS, database)
          end

          # Rails notes in each database the environment that last migrated it.
          def check_contents(database)
            environment = database.with_connection { |connection| stored_environment(connection) }
            return if environment.nil?
            return unless protected_environments.include?(environment) ||
                          (ENVIRONMENTS.include?(environment) && !named_for?(TEST_WORDS, database))

            refuse(database, "was last migrated as the #{environment} database")
          end

          private

          # Rails has moved it since 8.1, and warns of the old name.
          def protected_environments
            (::ActiveRecord.respond_to?(:protected_environments) ? ::ActiveRecord : ::ActiveRecord::Base)
              .protected_environments
          end

          # The last such word decides, as in "speed_test_production".
          def named_for?(words, database)
            found = File.basename(database.name).downcase.scan(/[a-z]+/)
            words.include?(found.reverse.find { TEST_WORDS.include?(_1) || REAL_WORDS.include?(_1) })
          end

          def environment_sharing(database)
            ::ActiveRecord::Base.configurations.configurations.find do |config|
              ENVIRONMENTS.include?(config.env_name) && !from_database_url?(config) &&
                Database.of(config).same_name?(database)
            end&.env_name
          end

          # `production: url: <%= ENV["DATABASE_URL"] %>` takes whichever URL this run was given.
          def from_database_url?(config) = config.respond_to?(:url) && config.url == ENV.fetch("DATABASE_URL", nil)

          def stored_environment(connection)
            base = ::ActiveRecord::Base
            table = "#{base.table_name_prefix}#{base.internal_metadata_table_name}#{base.table_name_suffix}"
            return unless connection.table_exists?(table)

            connection.select_value(<<~SQL, "SCHEMA")
              SELECT value FROM #{connection.quote_table_name(table)}
              WHERE #{connection.quote_column_name("key")} = 'environment'
            SQL
          end

          def refuse(database, reason)
            raise Refusal, "The tests use the database #{database.name}, which #{reason}, and a mutant may destroy " \
                           "data. Give the test environment its own in config/database.yml or DATABASE_URL."
          end
        end
      end
    end
  end
end
