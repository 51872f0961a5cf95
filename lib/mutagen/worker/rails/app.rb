# frozen_string_literal: true

require_relative "active_record_hooks"
require_relative "databases"
require_relative "parallel_hooks"
require_relative "templates"
require_relative "test_log"
require_relative "warm_up"

module MutagenWorker
  # Inside MutagenWorker, the framework itself is `::Rails`.
  module Rails
    # What a Rails app needs at each point in the life of a worker: a database per slot, and a warm start.
    # Every method is harmless when the tests never load Rails, or Rails has no Active Record. A gem that
    # uses Active Record alone gets the databases.
    class App
      def initialize(root:, scratch:, token:)
        @root = root
        @databases = Databases.new(scratch: scratch, token: token)
        @hooks = ActiveRecordHooks.new(@databases)
        @templates = Templates.new(File.join(scratch, "rails-templates"))
        @log = TestLog.new(File.join(scratch, "rails-log-size"))
        @entered = @loader = false
        @locale_files = nil
      end

      # Given a slot, the app boots on that slot's databases, so what its test helper writes stays there.
      def before_boot(slot = nil)
        ENV.update("RAILS_ENV" => "test", "DISABLE_SPRING" => "1", "PARALLEL_WORKERS" => "1")
        # On macOS, libpq's GSS negotiation crashes a forked process.
        ENV["PGGSSENCMODE"] ||= "disable" if RUBY_PLATFORM.include?("darwin")
        @loader = !slot.nil?
        @databases.enter(slot) if slot
        @hooks.install_when_loaded
      end

      # In a Ruby that a test has spawned: it works on that test's databases, as they are.
      def join_slot(number)
        @databases.join(number)
        @hooks.install_when_loaded
      end

      def after_boot
        @hooks.install
        # The test helper has added locale files since a paused loader read them.
        ::I18n.reload! if @locale_files && @locale_files != ::I18n.load_path
        @templates.record if booted?
      end

      # Returns nil, or a sentence saying why only one job is possible.
      def provision(count)
        if booted?
          @log.remember_size
          ParallelHooks.before_fork
        end
        @databases.provision(count) if @databases.connected? || (booted? && defined?(::ActiveRecord::Railtie))
      end

      def databases? = @databases.any?

      def enter_slot(number)
        @databases.enter(number)
        @databases.claim
        @entered = true
        ParallelHooks.setup(number) if booted?
      end

      def warm(paths, &between_steps)
        warm_up(&between_steps).run(paths) if booted?
      end

      def before_fork
        warm_paused_loader if @loader && !@locale_files && booted?
        @databases.before_fork
        @log.trim_if_large
      end

      def after_fork = @databases.after_fork

      def dirty? = @databases.dirty?

      def reset_slot(_number) = @databases.reset

      def checkpoint(_number) = @databases.checkpoint

      def leave_slot(number)
        ParallelHooks.teardown(number) if booted?
      end

      def release
        @databases.release
        @log.trim
      end

      private

      def warm_up(&between_steps) = WarmUp.new(root: @root, templates: @templates, fixtures: @entered, &between_steps)

      # Test helpers load models, so a loader often pauses before the warm-up has run.
      # Without this, each of its children would read the locale files again.
      def warm_paused_loader
        @locale_files = ::I18n.load_path.dup
        warm_up.warm_data
      end

      def booted? = defined?(::Rails.application) && ::Rails.application&.initialized?
    end
  end
end
