# frozen_string_literal: true

module Mutagen
  module Processes
    # Lets SIGINT or SIGTERM stop a piece of work, but never its clean-up.
    class Interruption
      # Not a StandardError, so that nothing on the way takes it for a failure.
      class Raised < Exception; end # rubocop:disable Lint/InheritException

      # "INT" or "TERM" if one came.
      attr_reader :signal

      def guard(clean_up)
        running = true
        previous = %w[INT TERM].to_h { |name| [name, trap(name) { note(name, running) }] }
        yield
      rescue Raised
        nil
      ensure
        running = false
        clean_up.call
        previous&.each { |name, handler| trap(name, handler) }
      end

      private

      def note(name, running)
        return if @signal

        @signal = name
        raise Raised if running
      end
    end
  end
end
