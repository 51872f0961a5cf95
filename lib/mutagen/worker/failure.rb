# frozen_string_literal: true

module MutagenWorker
  # Why a test, a hook or loading failed, in the words that reports show.
  class Failure
    MESSAGE_LIMIT = 2000
    OUR_FILES = File.expand_path("..", __dir__)

    class << self
      attr_accessor :root

      def from(error)
        return new("the process was told to exit with status #{error.status}", frames(error)) if error.is_a?(SystemExit)

        new("#{error.class}: #{message_of(error)}", frames(error))
      end

      private

      # Without Ruby's hints: they are slow, and quote the file on disk, which is not the code that ran.
      def message_of(error)
        message = (error.respond_to?(:original_message) ? error.original_message : error.message).to_s.strip
        # RSpec quotes the backtrace of an unexpected error.
        message[0, MESSAGE_LIMIT].lines.take_while { |line| !line.b.include?(OUR_FILES.b) }.join.chomp
      rescue StandardError
        "(its message could not be read)"
      end

      def frames(error)
        prefix = "#{root}/".b
        (error.backtrace || []).first(200).filter_map do |frame|
          frame = frame.b
          frame.delete_prefix(prefix)[/\A.*?:\d+/] if frame.start_with?(prefix) && !frame.start_with?(OUR_FILES.b)
        end
      end
    end

    # Frames are the project's own, innermost first, as `file:line`.
    attr_reader :message, :frames

    def initialize(message, frames = [])
      @message = message
      @frames = frames
    end

    def to_h = { message: message, frames: frames.uniq.first(8) }
  end
end
