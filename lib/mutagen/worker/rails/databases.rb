# frozen_string_literal: true

require_relative "../effects"
require_relative "databases/copy_name"
require_relative "databases/database"
require_relative "databases/guard"
require_relative "databases/memory_databases"
require_relative "databases/provisioner"
require_relative "databases/slot_database"

module MutagenWorker
  module Rails
    # Points all of the app's connection pools at the databases of this process's slot.
    class Databases
      JOB_NUMBER = "TEST_ENV_NUMBER"

      def initialize(scratch:, token:)
        @scratch = scratch
        @provisioner = Provisioner.new(scratch: scratch, token: token)
        @memory = MemoryDatabases.new(scratch)
        @first_job_number = File.join(scratch, "rails-job-number")
        @pool_configs = ObjectSpace::WeakMap.new
        @slot = nil
        @guest = false
        @in_slot = nil
      end

      # Called for each connection pool as the app sets it up.
      def adopt(pool_config)
        Effects.coming
        config = pool_config.db_config
        Guard.check_configuration(Database.of(config)) unless slot_database_at(config)
        @pool_configs[pool_config] = pool_config
        redirect(config)
      end

      # Called around each new connection, which the block makes.
      def connect(config)
        database = slot_database_at(config)
        @guest ? database&.share : database&.claim
        yield.tap { |connection| @memory.restore(config, connection) }
      end

      def provision(count)
        configs = ::ActiveRecord::Base.configurations.configurations.select do |config|
          # Older apps name a second database as an environment, such as "legacy_test".
          config.env_name == Database.environment || config.env_name.end_with?("_#{Database.environment}")
        end
        disconnect
        File.write(@first_job_number, ENV.fetch(JOB_NUMBER, ""))
        @provisioner.provision((configs | @pool_configs.keys.map(&:db_config)).map { Database.of(_1) }, count)
      end

      # A slot sets TEST_ENV_NUMBER, by which database.yml may name another of the user's databases.
      def as_in_first_boot
        return yield unless @slot

        now = ENV.fetch(JOB_NUMBER, nil)
        ENV[JOB_NUMBER] = File.size?(@first_job_number) && File.read(@first_job_number)
        yield.tap { ENV[JOB_NUMBER] = now }
      end

      def connected? = @pool_configs.size.positive?

      def any? = in_slot.any? || @provisioner.copies.any?

      def enter(slot)
        return if @slot == slot

        disconnect
        @slot = slot
        @in_slot = nil
        return if @pool_configs.size.zero?

        (::ActiveRecord::Base.configurations.configurations | @pool_configs.keys.map(&:db_config)).each { redirect(_1) }
      end

      def join(slot)
        @guest = true
        enter(slot)
      end

      def checkpoint
        disconnect
        @in_slot&.each(&:checkpoint)
      end

      # No connection may cross a fork, and the child starts from what this process has written so far.
      alias before_fork checkpoint

      def after_fork
        @provisioner.after_fork
        claim
      end

      # Ahead of the first connection, since a test may spawn a Ruby before it connects itself.
      def claim
        in_slot.each(&:claim) if connected?
      rescue StandardError
        nil # The server may be down. The first connection tries again, so that its test fails with the cause.
      end

      def dirty? = in_slot.map(&:hand_back).include?(:dirty)

      def reset = in_slot.each(&:claim).each(&:hand_back)

      def release
        disconnect
        @provisioner.release
      end

      private

      # Not before it is needed: a slot may be entered before Rails has loaded.
      def in_slot = @in_slot ||= @slot ? slot_databases : []

      def slot_databases
        @provisioner.copies.each_with_index.map do |copies, index|
          SlotDatabase.new(copies, @slot, File.join(@scratch, "rails-slot-#{@slot}-#{index}"))
        end
      end

      def redirect(config)
        return if in_slot.empty? || slot_database_at(config)

        database = Database.of(config)
        target = in_slot.find { _1.original.same_place?(database) }
        target ||= in_slot.find { _1.original.same_name?(database) } if database.replica?
        config._database = CopyName.new(target.name, database.name) if target
      end

      def slot_database_at(config)
        return if in_slot.empty?

        database = Database.of(config)
        in_slot.find { _1.at?(database) }
      end

      def disconnect
        # PoolConfig#pool would make a pool where a fork has discarded it.
        @pool_configs.keys.filter_map { _1.instance_variable_get(:@pool) }.each do |pool|
          @memory.save(pool)
          pool.disconnect!
        end
      end
    end
  end
end
