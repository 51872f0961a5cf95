# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Has a round judged, waits for a file to be saved, and so on until a signal comes.
      class Watch < Command
        def call
          @session = Watching::Session.new(project, settings, console)
          @board = Watching::Board.new(console)
          saved = nil
          loop do
            status = play(saved)
            return status if status

            saved = @session.saves.await
          end
        ensure
          @session&.close
        end

        private

        # Gives a status if a signal ended it. A mistake on the command line is not worth waiting out.
        def play(saved)
          round = Watching::Round.new(flags: flags, arguments: arguments, console: console)
          console.never_silent { round.call(@session, @board, saved) }
        rescue ProjectError, UsageError => e
          raise if saved.nil? && e.is_a?(UsageError) && !e.is_a?(Unparsed)

          @board.trouble(e.message, again: !@session.saves.echo?) unless @session.saves.overtaken?
          round.interrupted
        end
      end
    end
  end
end
