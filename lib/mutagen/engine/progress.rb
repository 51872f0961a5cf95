# frozen_string_literal: true

module Mutagen
  class Engine
    # What a command says while it works: a bar on a terminal, and an occasional line anywhere else. It has a thread of
    # its own, since a boot or a single task can take minutes.
    class Progress
      SECONDS_BETWEEN_BARS = 0.2
      SECONDS_BETWEEN_LINES = 15
      LONG_RUN_SECONDS = 300
      # Of the tests. The pace of fewer says little about the rest.
      SHARE_TO_SETTLE = 0.05
      MANY_MUTANTS = 100
      FEWER_MUTANTS = ["a file or folder as target", "--changed for this branch's lines only", "--sample 10%",
                       "--shard N/TOTAL"].freeze
      SHOWN = { Killed: "killed", Timeout: "timed out", Survived: "survived", RuntimeError: "errors" }.freeze

      # With `terse`, no line says that a phase begins.
      def initialize(console, terse: false)
        @console = console
        @terse = terse
        @terminal = console.err.tty?
      end

      def warning(text) = @console.warning(text)

      def during(activity)
        step(activity)
        ticker = Thread.new { keep_showing }
        yield
      ensure
        ticker&.kill&.join
        @console.clear_bar
      end

      # For work of which nothing is known but how long it has taken.
      def step(activity)
        started = Processes.now
        @stage = ->(shown) { [0, 1, "#{activity}, #{duration(Processes.now - started)} so far"] if shown }
      end

      def reuse(status)
        total = status[:counts].values.sum
        why = status[:cache_losses] || "the others have not been judged before"
        note("Reused #{status[:reused]} of #{total} verdicts from the cache#{": #{why}" if status[:reused] < total}.")
      end

      # `files` says how many test files a round runs, and of how many, if it does not run all. The block gives the
      # number of tests in the tasks that have ended, and what each job has done of its present one.
      def tracing(tests, jobs, files, planner)
        which = " from the #{files.first} likely files of #{files.last}" if files
        mutants = planner.status[:counts].fetch(:Pending, 0)
        why = ", to judge #{count(mutants, "mutant")}" if mutants.positive?
        note("Tracing #{count(tests, "test")}#{which} on #{count(jobs, "job")}#{why}.")
        @stage = lambda do |shown|
          ended, underway = yield
          situation = planner.situation(underway)
          suspect(situation[:failing])
          trace_so_far([ended + underway.sum(&:first), tests].min, tests, situation) if shown
        end
      end

      # `status` is the planner's, if there is a cache to speak of.
      def judging(forecast, jobs, status, planner)
        suspect(planner.situation[:failing])
        return step("Finishing") if status && status[:counts].empty?

        reuse(status) if status && !@has_judged
        @has_judged = true
        expected = forecast[:seconds] / jobs
        what = forecast[:kills_only] ? "Trying the likely tests on" : "Judging"
        note("#{what} #{count(forecast[:mutants], "mutant")}; expected time about #{duration(expected)}.")
        advise([*cheaper_load_time(forecast), *FEWER_MUTANTS]) if expected > LONG_RUN_SECONDS
        @stage = ->(shown) { judged_so_far(forecast, planner.situation).then { _1 if shown } }
      end

      # Its second chances can take as long as the suite, twice.
      def suspect(failing)
        return if failing.nil? || @has_suspected

        @has_suspected = true
        @console.note(ErrorMessages.suspect(*failing))
      end

      private

      def note(text) = @terse || @console.note(text)

      # A stage is asked even when nothing is shown, since it may have news, or time what it sees.
      def keep_showing
        shown_at = Processes.now
        loop do
          sleep SECONDS_BETWEEN_BARS
          done, total, text = @stage.call(@terminal || Processes.now - shown_at >= SECONDS_BETWEEN_LINES)
          next unless text

          shown_at = Processes.now
          @terminal ? @console.bar(done, total, text) : @console.note(text)
        end
      end

      def trace_so_far(done, tests, situation)
        return [done, tests, "Traced #{done}/#{tests}"] if done <= tests * SHARE_TO_SETTLE

        is_long = situation[:seconds_left] > LONG_RUN_SECONDS && situation[:counts].fetch(:Pending, 0) > MANY_MUTANTS
        advise(FEWER_MUTANTS) if is_long
        [done, tests, "Traced #{done}/#{tests}, #{"checking some again, " if done == tests}#{time_left(situation)}"]
      end

      def time_left(situation)
        "about #{duration(situation[:seconds_left])} left#{" with the likely tests" if situation[:may_go_on]}"
      end

      def judged_so_far(forecast, situation)
        counts = situation[:counts]
        tallies = SHOWN.filter_map { |status, word| "#{counts[status]} #{word}" if counts[status] }
        all = counts.values.sum
        [[forecast[:mutants] - situation[:waiting], 0].max, forecast[:mutants],
         ["#{all - counts.fetch(:Pending, 0)}/#{all}", *tallies, time_left(situation)].join(", ")]
      end

      def advise(ways)
        note("To shorten it: #{ways.join("; ")}.") unless ways == @ways
        @ways = ways
      end

      def cheaper_load_time(forecast)
        return unless forecast[:load_time_seconds] > forecast[:seconds] / 4

        mode = forecast[:load_time_faces_all_tests] ? "related" : "skip"
        "--load-time #{mode} (#{count(forecast[:load_time_mutants], "load-time mutant")} " \
          "take #{(100 * forecast[:load_time_seconds] / forecast[:seconds]).round}% of it)"
      end

      def count(number, noun) = "#{number} #{noun}#{"s" unless number == 1}"

      def duration(seconds)
        return "#{[seconds.ceil, 1].max} s" if seconds < 100

        seconds < 6000 ? "#{(seconds / 60).round} min" : "#{(seconds / 3600).round(1)} h"
      end
    end
  end
end
