# frozen_string_literal: true

module Mutagen
  # Gets verdicts the slow, plain way: a copy of the project, the edit on disk, and the project's own command.
  # It uses neither the planner nor the worker, so it cannot share their mistakes.
  class Verification
    { Copy: "copy", Outcome: "outcome", PlainRun: "plain_run", SuiteCommand: "suite_command" }
      .each { |name, file| autoload name, File.join(__dir__, "verification", file) }

    # A busy machine must not be enough to contradict a verdict.
    PATIENCE_ALONE = 4

    attr_reader :command

    def initialize(project:, settings:, catalog:, console:)
      @project = project
      @settings = settings
      @catalog = catalog
      @console = console
      @command = SuiteCommand.new(project, settings)
      @interruption = Processes::Interruption.new
      @results = {}
    end

    def signal = @interruption.signal

    # For each mutant that it got to, why the suite fails with it, or nil. `missed` are those that should pass.
    def call(missed)
      in_scratch { judge_all(@catalog.pending_ids, missed) }
      @results
    rescue SystemCallError => e
      raise InternalError, "cannot run the suite in a copy of the project: #{e.message}. See TMPDIR."
    end

    # With no mutant. Nil if that cannot be found out without the user's own database.
    def passes?
      in_scratch { run(seconds: @settings.boot_timeout).success? } unless shares_a_database?
    rescue SystemCallError, UsageError
      nil
    end

    private

    def in_scratch(&work)
      @scratch = Processes::Scratch.new
      @reaper = Processes::Reaper.new(@scratch)
      @interruption.guard(-> { @reaper.finish }, &work)
    end

    def judge_all(ids, missed)
      @console.note("Running `#{@command}` in copies of the project: unmutated, then with each edit (#{ids.size}).")
      jobs = usable_jobs([shares_a_database? ? 1 : @settings.jobs, ids.size].min)
      side_by_side(ids, jobs) do |id|
        @results[id] = judge(id)
        @console.note("#{@results.size}/#{ids.size} #{id}: the suite #{@results[id] ? "fails" : "passes"}")
      end
      (@results.compact.keys & missed).each { |id| @results[id] = judge(id, patience: PATIENCE_ALONE) }
      check_still_passing if @results.values.any?
    end

    # Only a file can be copied with the project.
    def shares_a_database?
      files = Dir.glob("{,{spec,test}/{,*/}}{config/,db/,}database.yml", base: @project.root)
      adapters = files.flat_map { |file| Files.read(@project.path(file)).scan(/^\s*(?:adapter|url):\s*["']?(\S)/) }
      ENV.key?("DATABASE_URL") || adapters.flatten.any? { _1 != "s" }
    end

    # Copies of the suite may need the same port, or the same file outside the project.
    def usable_jobs(jobs)
      outcomes = []
      side_by_side(Array(1..jobs), jobs) { outcomes << run }
      @unmutated = outcomes.max_by(&:seconds)
      return jobs if outcomes.all? { usable?(_1) && _1.failures == @unmutated.failures }
      raise ErrorMessages.plain_suite_failed(@command, @unmutated) if jobs == 1

      usable_jobs(1).tap { @console.warning("the suite fails beside a copy of itself. Running on one job.") }
    end

    # A suite can fail with no failing test, for too little coverage, say.
    def usable?(outcome)
      return @command.given? && outcome.success? unless outcome.tests

      outcome.tests.positive? && (outcome.success? || outcome.failures.zero? || @settings.ignore_failing)
    end

    def judge(id, patience: 1) = run_limited(@catalog.edited(id), patience).worse_than(@unmutated)

    def run_limited(edit, patience)
      run(edit, seconds: patience * (@settings.minimum_timeout + (@settings.timeout_multiplier * @unmutated.seconds)),
                bytes: [@settings.memory_limit, 2 * @unmutated.bytes].max)
    end

    def check_still_passing
      outcome = run_limited(nil, PATIENCE_ALONE)
      raise ErrorMessages.plain_suite_failed(@command, outcome, at_first: false) if outcome.worse_than(@unmutated)
    end

    def run(edit = nil, **limits)
      Copy.make(@project, @scratch, edit) { |copy| PlainRun.new(@command, copy, @reaper).call(**limits) }
    end

    # The first error, or a signal, stops every job.
    def side_by_side(items, jobs, &work)
      waiting = Queue.new
      items.each { |item| waiting << item }
      waiting.close
      finished = Queue.new
      threads = Array.new(jobs) { Thread.new { finished << drain(waiting, &work) } }
      threads.each { finished.pop&.then { |error| raise error } }
    ensure
      threads&.each(&:kill)&.each(&:join)
    end

    # Returns the error that ended it, if any.
    def drain(waiting)
      while (item = waiting.pop)
        yield item
      end
    rescue StandardError => e
      e
    end
  end
end
