# frozen_string_literal: true

module MutagenWorker
  module Rails
    # Every patch to Active Record. Each is prepended, and names a method that Rails 6.1 to 8.1 all have.
    class ActiveRecordHooks
      # Idle connections need no reaping in a short-lived worker, and the thread would not survive a fork.
      module NoReaper
        def run; end
      end

      # Rails remembers which fixtures it has inserted per connection (per pool from 7.2). A fork replaces both,
      # so each child would insert them again. The pool's configuration lives through a fork.
      module FixturesOutliveForks
        def cache_for_connection(connection) = super(connection.pool.pool_config)
        def cache_for_connection_pool(pool) = super(pool.pool_config)
      end

      # Rails loads the schema into an empty test database by itself, but stops at a server's missing one.
      module CreateMissingDatabase
        def maintain_test_schema!
          super
        rescue ::ActiveRecord::NoDatabaseError
          base = ::ActiveRecord::Base
          current = base.connection_db_config
          base.configurations.configs_for(env_name: current.env_name).each do |config|
            ::ActiveRecord::Tasks::DatabaseTasks.create(config)
          end
          base.establish_connection(current)
          super
        end
      end

      def initialize(databases)
        @databases = databases
        @installed = false
      end

      # Waits for Active Support, whose load hooks then put our patches in before the first connection.
      def install_when_loaded
        @watch = TracePoint.new(:end) { install }
        @watch.enable
      end

      def install
        return if @installed || !(defined?(::ActiveSupport) && ::ActiveSupport.respond_to?(:on_load))

        @installed = true
        @watch&.disable
        ::ActiveSupport.on_load(:active_record, yield: true, run_once: true) { patch }
        # Under lazy loading, checking the schema is what first loads ActiveRecord::Base.
        ::ActiveSupport.on_load(:after_initialize, yield: true, run_once: true) do
          create_missing_databases if defined?(::ActiveRecord::Railtie)
        end
      end

      private

      def patch
        adapters = ::ActiveRecord::ConnectionAdapters
        adapters::ConnectionPool::Reaper.prepend(NoReaper)
        adapters::ConnectionPool.prepend(connection_hook(@databases))
        adapters::PoolConfig.prepend(pool_hook(@databases))
        create_missing_databases
        ::Rails::Application::Configuration.prepend(configuration_hook(@databases)) if defined?(::ActiveRecord::Railtie)
        require "active_record/fixtures"
        ::ActiveRecord::FixtureSet.singleton_class.prepend(FixturesOutliveForks)
        ObjectSpace.each_object(adapters::PoolConfig).to_a.each { |pool_config| @databases.adopt(pool_config) }
      end

      def create_missing_databases = ::ActiveRecord::Migration.singleton_class.prepend(CreateMissingDatabase)

      def configuration_hook(databases)
        Module.new do
          define_method(:database_configuration) { databases.as_in_first_boot { super() } }
        end
      end

      def pool_hook(databases)
        Module.new do
          define_method(:initialize) do |*arguments|
            super(*arguments)
            databases.adopt(self)
          end
        end
      end

      def connection_hook(databases)
        Module.new do
          define_method(:new_connection) { databases.connect(db_config) { super() } }
        end
      end
    end
  end
end
