# frozen_string_literal: true

module Mutagen
  class Engine
    # What a run says while it works: a bar on a terminal, and an occasional line anywhere else.
    class Progress
      SECONDS_BETWEEN_BARS = 0.1
      SECONDS_BETWEEN_LINES = 15
      LONG_RUN_SECONDS = 300
      MUTANTS_TO_SETTLE = 100
      SHOWN = { Killed: "killed", Timeout: "timed out", Survived: "survived", RuntimeError: "errors" }.freeze

      def initialize(err)
        @console = CLI::Console.new(err: err)
        @terminal = err.tty?
      end

      def note(text) = @console.note(text)

      def warning(text)
        clear
        @console.warning(text)
      end

      def reuse(status)
        total = status[:counts].values.sum
        why = status[:cache_losses] || "the others have not been judged before"
        note("Reused #{status[:reused]} of #{total} verdicts from the cache#{": #{why}" if status[:reused] < total}.")
      end

      # `files` says how many test files a round runs, and of how many, if it does not run all.
      def tracing(tests, jobs, files)
        clear
        @shown_at = nil
        which = " from the #{files.first} likely files of #{files.last}" if files
        note("Tracing #{count(tests, "test")}#{which} on #{count(jobs, "job")}.")
      end

      # `status` is the planner's, if there is a cache to speak of.
      def judging(forecast, jobs, status)
        return if status && status[:counts].empty?

        reuse(status) if status && !@total
        @total = forecast[:mutants]
        @expected = forecast[:seconds] / jobs
        @started = @shown_at = Processes.now
        what = forecast[:kills_only] ? "Trying the likely tests on" : "Judging"
        note("#{what} #{count(@total, "mutant")}; expected time about #{duration(@expected)}.")
        note(advice(forecast)) if @expected > LONG_RUN_SECONDS
      end

      # The block gives the counts by status, and is called only when they will be shown.
      def update
        if @shown_at.nil? || Processes.now - @shown_at < (@terminal ? SECONDS_BETWEEN_BARS : SECONDS_BETWEEN_LINES)
          return
        end

        @shown_at = Processes.now
        counts = yield
        done = (@total - counts.fetch(:Pending, 0)).clamp(0, @total)
        @terminal ? (@bar ||= Core::Bar.new).show(done, @total, summary(done, counts)) : note(summary(done, counts))
      end

      def clear
        @bar&.clear
        @bar = nil
      end

      private

      def summary(done, counts)
        tallies = SHOWN.filter_map { |status, word| "#{counts[status]} #{word}" if counts[status] }
        all = counts.values.sum
        ["#{all - @total + done}/#{all}", *tallies, "about #{duration(seconds_left(done))} left"].join(", ")
      end

      # The forecast at first, and the pace so far as it becomes known. The cheapest mutants go first, so a settled
      # pace is the least that the rest will take.
      def seconds_left(done)
        share = done.fdiv([@total, 1].max)
        elapsed = Processes.now - @started
        at_this_pace = done < MUTANTS_TO_SETTLE ? 0 : elapsed / share
        (1 - share) * [((1 - share) * @expected) + elapsed, at_this_pace].max
      end

      def advice(forecast)
        ways = ["--since REF for changed lines only", "--sample 10%", "a file or folder as target", "--shard N/TOTAL"]
        if forecast[:load_time_seconds] > forecast[:seconds] / 4
          mode = forecast[:load_time_faces_all_tests] ? "related" : "skip"
          ways.unshift("--load-time #{mode} (#{count(forecast[:load_time_mutants], "load-time mutant")} " \
                       "take #{(100 * forecast[:load_time_seconds] / forecast[:seconds]).round}% of it)")
        end
        "To shorten it: #{ways.join("; ")}."
      end

      def count(number, noun) = "#{number} #{noun}#{"s" unless number == 1}"

      def duration(seconds)
        return "#{seconds.ceil} s" if seconds < 100

        seconds < 6000 ? "#{(seconds / 60).round} min" : "#{(seconds / 3600).round(1)} h"
      end
    end
  end
end
