# frozen_string_literal: true

require_relative "late_files"

module MutagenWorker
  module Rails
    # Does once what each child would otherwise do on its first test.
    #
    # Whatever needs none of the app's classes comes first: a loader that pauses before an app file has then done it
    # already. Fixtures need the models, so they come last, and a loader's child inserts them through its own mutant.
    class WarmUp
      # The block is called between steps.
      def initialize(root:, templates:, fixtures:, &between_steps)
        @root = root
        @templates = templates
        @fixtures = fixtures
        @between_steps = between_steps
      end

      def run(paths)
        own, libraries = LateFiles.new(@root).sort_out(paths)
        libraries.each { |path| load_file(path) }
        warm_data
        step { draw_routes }
        @templates.recorded.each { |template| step { @templates.compile(template) } }
        own.each { |path| load_file(path) }
        warm_controllers
        warm_models if active_record?
      end

      # Only reads files and tables, so it is safe at any point after Rails has started.
      def warm_data
        step { ::I18n.backend.exists?(::I18n.locale, :date) }
        step { ::Time.zone&.now }
        step { reflect_on_schema } if active_record?
      end

      private

      def warm_controllers
        return unless loaded?(:ActionController, :Base)

        ::ActionController::Base.descendants.reject(&:abstract?).each do |controller|
          step { controller.action_methods && controller.view_context_class }
        end
      end

      def warm_models
        ::ActiveRecord::Base.descendants.reject(&:abstract_class?).each { |model| step { define_attributes(model) } }
        fixture_users.each { |tests| step { insert_fixtures(tests.allocate) } } if @fixtures
      end

      # As a test does it, since Rails main inserts again any that it has not noted there. It notes them by their names
      # and folders, and integration tests list the same folder twice.
      def insert_fixtures(test)
        %i[setup_fixtures teardown_fixtures].each { |name| test.send(name) }
        plain = ->(key) { Array(key).map { |part| part.try(:uniq) || part } }
        ::ActiveRecord::TestFixtures.class_variable_get(:@@already_loaded_fixtures).default_proc =
          ->(noted, key) { noted.find { |other, _| plain.call(other) == plain.call(key) }&.last }
      end

      def draw_routes
        ::Rails.application.try(:reload_routes_unless_loaded)
        ::Rails.application.routes.eager_load!
      end

      def reflect_on_schema
        pool = ::ActiveRecord::Base.connection_pool
        pool.with_connection do |connection|
          cache = connection.schema_cache
          connection.data_sources.each { |table| cache.add(table) }
        end
      end

      def define_attributes(model)
        return unless model.table_exists?

        model.define_attribute_methods
        %i[_default_attributes attributes_builder predicate_builder finder_needs_type_condition?].each { model.try(_1) }
        model.unscoped.where("1 = 0").load
      end

      # One test class for each choice of fixtures. Tests without transactions insert theirs every time.
      def fixture_users
        return [] unless loaded?(:ActiveRecord, :TestFixtures)

        ObjectSpace.each_object(Class).select { _1 < ::ActiveRecord::TestFixtures && !_1.singleton_class? }
                   .select { _1.use_transactional_tests && _1.fixture_table_names.any? }
                   .sort_by { _1.name.to_s }.uniq(&:fixture_table_names)
      end

      # If a loader forked in here, this is now a mutant's child, and a file that fails to load is the mutant's fault.
      def load_file(path)
        pid = Process.pid
        begin
          require path
        rescue StandardError, ScriptError
          raise unless Process.pid == pid
        end
        @between_steps&.call
      end

      # A step only saves time. The test that needs it will do it again, and report the error.
      def step
        begin
          yield
        rescue StandardError, ScriptError
          nil
        end
        @between_steps&.call
      end

      def active_record? = loaded?(:ActiveRecord, :Base)

      def loaded?(framework, name)
        return false unless Object.const_defined?(framework)

        namespace = Object.const_get(framework)
        namespace.const_defined?(name, false) && !namespace.autoload?(name)
      end
    end
  end
end
