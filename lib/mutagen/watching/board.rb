# frozen_string_literal: true

module Mutagen
  module Watching
    # Remembers the verdicts that the user has seen, and prints those that change: a new miss as `--format short` would,
    # and a miss that is now caught.
    class Board
      MISSED = CLI::Announcer::FAILING
      CAUGHT = %w[Killed Timeout].freeze

      # The report of the last round that finished.
      attr_reader :report
      attr_writer :results

      def initialize(console)
        @console = console
        @statuses = {}
        @notes = []
      end

      def missed_ids = @statuses.select { |_, status| MISSED.include?(status) }.keys

      # Takes statuses by id. The block gives a report on some of those.
      def hear(verdicts)
        changed = verdicts.reject { |id, status| status == @statuses[id] || status == "Pending" }
        caught = changed.select { |id, status| CAUGHT.include?(status) && MISSED.include?(@statuses[id]) }.keys
        missed = changed.select { |_, status| MISSED.include?(status) }.keys
        @statuses.update(changed)
        options = @results.render_options
        @console.result(yield(caught).news(options)) if caught.any?
        @console.result(@results.accept(yield(missed)).render("short", options)) if missed.any?
      end

      # With `again`, it speaks even if all is as it was.
      def finish(report, seconds, again:)
        verdicts = report.verdicts.to_h
        hear(verdicts) { |ids| report.among(ids) }
        gone = (missed_ids - verdicts.keys).size
        is_news = @trouble || @report&.verdicts.to_h != verdicts
        @statuses = verdicts
        @report = report
        @trouble = nil
        sum_up(gone, seconds) if again || is_news
      end

      def trouble(message, again:)
        @console.result("#{message}\nWaiting for that to be mended.") if again || message != @trouble
        @trouble = message
      end

      private

      # What came from the cache, and why a diff has no mutants, change with every round.
      def sum_up(gone, seconds)
        notes = @report.notes(@results.render_options).lines.grep_v(/Reused \d+ verdicts? from the cache|\A\s*\z/)
        @console.note((notes - @notes).join) if (notes - @notes).any?
        @notes |= notes
        aside = "; #{gone} that #{gone == 1 ? "was" : "were"} missed no longer selected" if gone.positive?
        @console.result("#{@report.totals}#{aside} (#{seconds.round(1)} s). Watching.")
      end
    end
  end
end
