# frozen_string_literal: true

require_relative "spy"

module MutagenWorker
  # Tells when Bundler is setting up. Gemspecs list files and run git, and none of that is an input of the tests.
  module Bundling
    @depth = 0

    class << self
      def watch(definitions)
        spy = ->(bundler) { Spy.around(bundler.singleton_class, %i[setup definition], proc { enter }, proc { leave }) }
        definitions.on("Bundler", &spy)
        spy.call(::Bundler) if defined?(::Bundler)
      end

      def during
        enter
        yield
      ensure
        leave
      end

      def now? = @depth.positive?

      private

      def enter = @depth += 1

      def leave = @depth -= 1
    end
  end
end
