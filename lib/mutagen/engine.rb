# frozen_string_literal: true

require "json"

module Mutagen
  # Gets verdicts for a catalog's mutants: from the cache, or by carrying out the planner's commands.
  class Engine
    {
      CacheFiles: "cache_files", CacheInputs: "cache_inputs", Commands: "commands", Dispatcher: "dispatcher",
      Planner: "planner", Progress: "progress", Stopwatch: "stopwatch",
      TimeLimit: "time_limit"
    }.each { |name, file| autoload name, File.join(__dir__, "engine", file) }

    def initialize(project:, settings:, catalog:, err:)
      @project = project
      @settings = settings
      @catalog = catalog
      @progress = Progress.new(err)
      @stopwatch = Stopwatch.new
      @interruption = Processes::Interruption.new
      @ran_tests = false
    end

    # "INT" or "TERM" if the run was cut short.
    def signal = @interruption.signal

    # `likely_files` are test files to try first.
    def run(likely_files: [], time_limit: nil)
      @time_limit = time_limit
      judge(:run, likely_files: likely_files)
    end

    # Brings the cache's test map up to date.
    def trace = judge(:trace)

    # Judges whatever the cache says, starting with those test files, and lets the tests print.
    def rerun(test_files:) = judge(:rerun, likely_files: test_files, show_output: true)

    # The verdicts that stand in the cache. Nothing boots, and the other mutants stay unjudged.
    def recall = open_planner(:run).first.report(@stopwatch.timings)

    def ran_tests? = @ran_tests

    def out_of_time? = @out_of_time == true

    private

    def open_planner(purpose, likely_files = [])
      suite = Project::TestSuite.new(@project, @settings)
      cache = CacheFiles.new(@project, @settings, suite, @progress, enabled: @settings.incremental)
      [Planner.new(@project, @settings, @catalog, suite: suite, cache: cache, purpose: purpose,
                                                  likely_files: likely_files & suite.files), suite, cache]
    end

    def judge(purpose, likely_files: [], show_output: false)
      planner, suite, cache = open_planner(purpose, likely_files)
      if planner.status[:needs_boot] then run_tests(planner, suite, cache, show_output)
      elsif purpose != :trace then @progress.reuse(planner.status)
      end
      planner.report(@stopwatch.timings).tap { |report| report.mark_out_of_time if @out_of_time }
    end

    def run_tests(planner, suite, cache, show_output)
      commands = Commands.new(@project, @settings, suite: suite, planner: planner, cache: cache, progress: @progress,
                                                   stopwatch: @stopwatch)
      dispatcher = Dispatcher.new(planner, commands, @settings.jobs)
      @interruption.guard(-> { close(commands) }) do
        commands.open(show_output: show_output) { dispatcher.call(within: @time_limit&.seconds_for_tests) }
      rescue Dispatcher::OutOfTime
        @out_of_time = true
        @stopwatch.lap(:judge)
      end
    end

    def close(commands)
      @ran_tests = true
      commands.close
    end
  end
end
