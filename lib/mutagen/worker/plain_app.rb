# frozen_string_literal: true

module MutagenWorker
  # A project that is not a Rails app: it has no databases to share out. Rails::App has the same methods.
  class PlainApp
    # Only libraries that the test frameworks load on demand are loaded ahead; any other could change the project.
    FRAMEWORK_FILE = %r{/(?:rspec|minitest|diff/lcs)[/.]}

    def initialize(root:)
      @root = "#{root}/".b
    end

    def warm(paths)
      paths.each do |path|
        next if path.start_with?(@root) || !FRAMEWORK_FILE.match?(path)

        yield
        require path
      rescue ScriptError, StandardError
        next
      end
    end

    def databases? = false

    def dirty? = false

    def before_boot(_slot = nil) = nil

    def after_boot = nil

    def provision(_count) = nil

    def enter_slot(_number) = nil

    def before_fork = nil

    def after_fork = nil

    def checkpoint(_number) = nil

    def reset_slot(_number) = nil

    def leave_slot(_number) = nil

    def release = nil
  end
end
