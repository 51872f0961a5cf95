# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # Notices whether this process could have committed anything. A transactional test cannot, and so is spared the
      # look at the database. Even a SELECT counts outside a transaction: it may call a function that writes.
      class WriteWatch
        COMMIT = /\A\s*(?:COMMIT|END)\b/i
        HARMLESS = /\A\s*(?:BEGIN|ROLLBACK)\b/i

        def initialize
          @seen = false
          @subscription = nil
        end

        def start(&on_write)
          @seen = false
          @on_write = on_write
          @subscription ||= ::ActiveSupport::Notifications.subscribe("sql.active_record", self)
          nil
        end

        def seen? = @seen

        def call(_name, _started, _finished, _id, payload)
          return if @seen || payload[:name] == "SCHEMA" || !may_commit?(payload[:sql].to_s.b, payload[:connection])

          @seen = true
          @on_write.call
        end

        private

        def may_commit?(sql, connection)
          connection&.transaction_open? ? sql.match?(COMMIT) : !sql.match?(HARMLESS)
        end
      end
    end
  end
end
