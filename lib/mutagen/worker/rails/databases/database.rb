# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # Where one database is, and how to reach it outside the app's connection pools.
      class Database
        POSTGRES_ADAPTERS = %w[postgresql postgis].freeze
        MYSQL_ADAPTERS = %w[mysql2 trilogy].freeze

        attr_reader :settings

        def self.of(config) = new(config.env_name, config.name, config.configuration_hash.to_h)

        def self.environment = defined?(::Rails.env) ? ::Rails.env : "test"

        def initialize(environment, config_name, settings)
          @environment = environment
          @config_name = config_name
          @settings = settings
        end

        def name = settings[:database].to_s
        def sqlite? = settings[:adapter] == "sqlite3"
        def postgres? = POSTGRES_ADAPTERS.include?(settings[:adapter])
        def mysql? = MYSQL_ADAPTERS.include?(settings[:adapter])
        def memory? = sqlite? && name.match?(/\A(file:)?:memory:|[?&]mode=memory/)
        def replica? = settings[:replica] ? true : false

        # Whether Rails would create this database and load its schema.
        def managed?
          return false unless defined?(::Rails.env)

          @environment == ::Rails.env && !replica? && settings.fetch(:database_tasks, true) != false
        end

        # A SQLite database's file, which may be given as a "file:" URI.
        def path
          file = name.start_with?("file:") ? name.sub(%r{\Afile:(//(localhost)?(?=/))?}, "").sub(/\?.*/, "") : name
          File.expand_path(file, defined?(::Rails.root) && ::Rails.root ? ::Rails.root : Dir.pwd)
        end

        def same_name?(other) = settings[:adapter] == other.settings[:adapter] && full_name == other.full_name

        def same_place?(other)
          same_name?(other) && %i[host port socket].all? { |key| settings[key].to_s == other.settings[key].to_s }
        end

        def renamed(name, **more) = self.class.new(@environment, @config_name, settings.merge(database: name, **more))

        def config = ::ActiveRecord::DatabaseConfigurations::HashConfig.new(@environment, @config_name, settings)

        def connect
          return config.new_connection.tap(&:verify!) if config.respond_to?(:new_connection)

          require "active_record/connection_adapters/#{settings[:adapter]}_adapter"
          ::ActiveRecord::Base.public_send(config.adapter_method, settings).tap(&:verify!)
        end

        def with_connection
          connection = connect
          yield connection
        ensure
          connection&.disconnect!
        end

        def exist?
          return !File.size?(path).nil? if sqlite?

          with_connection { true }
        rescue ::ActiveRecord::NoDatabaseError
          false
        end

        protected

        def full_name = sqlite? ? path : name
      end
    end
  end
end
