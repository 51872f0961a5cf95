# frozen_string_literal: true

require_relative "guard"
require_relative "in_place"
require_relative "postgres_copies"
require_relative "schema_copies"
require_relative "sqlite_copies"

module MutagenWorker
  module Rails
    class Databases
      # Makes and removes the slots' databases. It lists them in a file, for the processes that boot later.
      class Provisioner
        KINDS = { sqlite: SqliteCopies, postgres: PostgresCopies, schema: SchemaCopies, in_place: InPlace }.freeze

        def initialize(scratch:, token:)
          @scratch = scratch
          @token = token
          @manifest = File.join(scratch, "rails-databases")
          @entries = []
          @made = []
        end

        # Returns nil, or a sentence saying why only one job is possible.
        def provision(databases, count)
          originals = distinct(databases).select { |database| database.managed? || reachable?(database) }
          originals.each do |database|
            Guard.check_configuration(database)
            Guard.check_contents(database) if database.exist?
          end
          originals.filter_map { |database| copy(database, count) }.first
        end

        # One object for each test database, which holds that database's copies.
        def copies
          return @made unless @made.empty? && File.exist?(@manifest)

          entries = Marshal.load(File.binread(@manifest)) # rubocop:disable Security/MarshalLoad
          entries.each_with_index.map { |entry, index| build(index, *entry) }
        end

        def after_fork = @made.each(&:after_fork)

        def release = copies.each(&:remove)

        private

        # A replica is its primary under another login.
        def distinct(databases)
          replicas, writers = databases.reject { _1.memory? || _1.name.empty? }.partition(&:replica?)
          found = writers.each_with_object([]) { |one, seen| seen << one if seen.none? { _1.same_place?(one) } }
          replicas.each_with_object(found) { |one, seen| seen << one if seen.none? { _1.same_name?(one) } }
        end

        # Rails does not manage this one, and the tests may never use it.
        def reachable?(database)
          Guard.check_configuration(database)
          database.exist?
        rescue StandardError, LoadError
          false
        end

        def copy(database, count)
          index = @made.size
          create(index, kind_of(database), database, count)
          nil
        rescue ::ActiveRecord::ActiveRecordError, Schema::Failed => e
          raise if database.sqlite?

          @made[index].remove
          create(index, :in_place, database, 1)
          "A copy of the database #{database.name} could not be made (#{e.message.lines.first.to_s.strip}), so the " \
            "tests run on that database itself. Let its user create databases to run several jobs."
        end

        # Listed before it is made, so that it is removed even if this process dies making it.
        def create(index, kind, database, count)
          @entries[index] = [kind, database, count]
          File.binwrite("#{@manifest}.new", Marshal.dump(@entries), perm: 0o600)
          File.rename("#{@manifest}.new", @manifest)
          @made[index] = build(index, kind, database, count)
          @made[index].create
        end

        def build(index, kind, database, count)
          KINDS.fetch(kind).new(database, id: "#{@token}_#{index}", slots: Array.new(count, &:to_s), scratch: @scratch)
        end

        def kind_of(database)
          return :sqlite if database.sqlite?

          database.postgres? ? :postgres : :schema
        end
      end
    end
  end
end
