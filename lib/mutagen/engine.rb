# frozen_string_literal: true

require "json"

module Mutagen
  # Gets verdicts for a catalog's mutants: from the cache, or by carrying out the planner's commands.
  class Engine
    {
      CacheFiles: "cache_files", CacheInputs: "cache_inputs", Commands: "commands", Dispatcher: "dispatcher",
      Leftovers: "leftovers", Planner: "planner", Progress: "progress", Stopwatch: "stopwatch",
      TimeLimit: "time_limit"
    }.each { |name, file| autoload name, File.join(__dir__, "engine", file) }

    # Unwinds a run on SIGINT or SIGTERM. Not a StandardError, so that nothing on the way takes it for a failure.
    class Interrupted < Exception; end # rubocop:disable Lint/InheritException

    # "INT" or "TERM" if the run was cut short.
    attr_reader :signal

    def initialize(project:, settings:, catalog:, err:)
      @project = project
      @settings = settings
      @catalog = catalog
      @progress = Progress.new(err)
      @stopwatch = Stopwatch.new
      @ran_tests = false
    end

    # `likely_files` are test files to try first. The time limit counts from `started`, a value of `Processes.now`.
    def run(likely_files: [], started: Processes.now)
      @time_limit = TimeLimit.new(@settings.time_limit, started) if @settings.time_limit
      judge(:run, likely_files: likely_files)
    end

    # With none of the shortcuts: each mutant is spliced into a fresh process and faces the whole suite.
    def verify = judge(:verify)

    # Brings the cache's test map up to date.
    def trace = judge(:trace)

    # Judges whatever the cache says, starting with those test files, and lets the tests print.
    def rerun(test_files:) = judge(:rerun, likely_files: test_files, show_output: true)

    def ran_tests? = @ran_tests

    private

    def judge(purpose, likely_files: [], show_output: false)
      suite = Project::TestSuite.new(@project, @settings)
      cached = @settings.incremental && purpose != :verify
      cache = CacheFiles.new(@project, @settings, suite, @progress, enabled: cached)
      planner = Planner.new(@project, @settings, @catalog, suite: suite, cache: cache, purpose: purpose,
                                                           likely_files: likely_files & suite.files)
      if planner.status[:needs_boot] then run_tests(planner, suite, cache, show_output)
      elsif purpose != :trace then @progress.reuse(planner.status)
      end
      planner.report(@stopwatch.timings).tap { |report| report.mark_out_of_time if @out_of_time }
    end

    def run_tests(planner, suite, cache, show_output)
      commands = Commands.new(@project, @settings, suite: suite, planner: planner, cache: cache, progress: @progress,
                                                   stopwatch: @stopwatch)
      dispatcher = Dispatcher.new(planner, commands, @settings.jobs)
      interruptible(-> { commands.close }) do
        commands.open(show_output: show_output) { dispatcher.call(within: @time_limit&.seconds_for_tests) }
      rescue Dispatcher::OutOfTime
        @out_of_time = true
        @stopwatch.lap(:judge)
      end
    end

    # Signals stop the block, but never the clean-up.
    def interruptible(clean_up)
      running = true
      previous = %w[INT TERM].to_h { |name| [name, trap(name) { interrupt(name, running) }] }
      yield
    rescue Interrupted
      nil
    ensure
      running = false
      @ran_tests = true
      clean_up.call
      previous&.each { |name, handler| trap(name, handler) }
    end

    def interrupt(name, running)
      return if @signal

      @signal = name
      raise Interrupted if running
    end
  end
end
