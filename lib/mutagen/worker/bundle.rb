# frozen_string_literal: true

module MutagenWorker
  # Sets up the project's bundle. `bundle exec` would load a gemspec's version.rb before the load hook is in place.
  module Bundle
    def self.set_up
      require "bundler"
      # A mutated version would otherwise be written to the lockfile.
      ::Bundler::Definition.no_lock = true
      chosen = ENV.fetch("BUNDLER_VERSION", nil)
      # Or it would start this process again under the locked version, and lose the task.
      ENV["BUNDLER_VERSION"] ||= ::Bundler::VERSION
      require "bundler/setup"
      ENV["BUNDLER_VERSION"] = chosen
    end
  end
end
