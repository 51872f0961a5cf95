# frozen_string_literal: true

require "json"

module Mutagen
  # Gets verdicts for a catalog's mutants: from the cache, or by carrying out the planner's commands.
  class Engine
    {
      CacheFiles: "cache_files", CacheHistory: "cache_history", CacheInputs: "cache_inputs", Commands: "commands",
      Dispatcher: "dispatcher", Planner: "planner", Progress: "progress", Stopwatch: "stopwatch",
      TimeLimit: "time_limit"
    }.each { |name, file| autoload name, File.join(__dir__, "engine", file) }

    # Ends a run with the verdicts that it has. A listener may raise it.
    class Stopped < StandardError; end

    # `session` is that of `mutagen watch`.
    def initialize(project:, settings:, catalog:, console:, session: nil)
      @project = project
      @settings = settings
      @catalog = catalog
      @session = session
      @progress = Progress.new(console, terse: !session.nil?)
      @stopwatch = Stopwatch.new
      @interruption = Processes::Interruption.new
      @ran_tests = false
    end

    # "INT" or "TERM" if the run was cut short.
    def signal = @interruption.signal

    # `likely_files` are test files to try first. The listener hears of each verdict as it comes: see CLI::Announcer.
    def run(likely_files: [], time_limit: nil, listener: nil)
      @time_limit = time_limit
      @listener = listener
      judge(:run, likely_files: likely_files)
    end

    # The lines that those tests reach, by source, and the test files of which that is not known. With `boot`, it traces
    # those that the map does not have.
    def reach(tests, boot:, time_limit: nil)
      @time_limit = time_limit
      return Project::Reach.nothing if (tests = own(tests)).empty?

      planner, cache = open_planner(:reach, named_tests: tests)
      run_tests(planner, cache) if boot && planner.status[:needs_boot]
      planner.reached
    end

    # The same for tests as they were before a change, each with its file's `text`. It wants an engine with no cache.
    def former_reach(tests, time_limit: nil)
      @time_limit = time_limit
      @suite = Project::FormerSuite.new(@project, @settings, tests.to_h { _1.values_at(:path, :text) })
      tests = tests.select { suite.files.include?(_1[:path]) }.map { _1.except(:text) }
      return Project::Reach.nothing if tests.empty?

      planner, cache = open_planner(:former, named_tests: tests)
      run_tests(planner, cache) if planner.status[:needs_boot]
      planner.reached
    end

    # Tries just those tests on the mutants, and caches the kills. The listener hears of them.
    def try(tests, listener:)
      @listener = listener
      return if (tests = own(tests)).empty?

      planner, cache = open_planner(:retry, named_tests: tests)
      run_tests(planner, cache) if planner.status[:needs_boot]
      @progress.suspect(planner.situation[:failing])
    end

    # Starts the boot that the session keeps, ahead of its first use.
    def stand_by = with_commands(*open_planner(:run), &:stand_by)

    # Brings the cache's test map up to date.
    def trace = judge(:trace)

    # Judges whatever the cache says, starting with those test files, and lets the tests print.
    def rerun(test_files:) = judge(:rerun, likely_files: test_files, show_output: true)

    # The verdicts that stand in the cache. Nothing boots, and the other mutants stay unjudged.
    def recall = open_planner(:run).first.report(@stopwatch.timings)

    def ran_tests? = @ran_tests

    def out_of_time? = @out_of_time == true

    def stopped? = @stopped == true

    private

    def suite = @suite ||= Project::TestSuite.new(@project, @settings)

    # A file that is gone may have been this suite's.
    def own(tests) = tests.select { suite.files.include?(_1[:path]) || !File.exist?(@project.path(_1[:path])) }

    def open_planner(purpose, likely_files: [], named_tests: [])
      cache = CacheFiles.new(@project, @settings, suite, @progress, saves: @session&.saves)
      [Planner.new(@project, @settings, @catalog, suite: suite, cache: cache, purpose: purpose,
                                                  likely_files: likely_files & suite.files, named_tests: named_tests),
       cache]
    end

    def judge(purpose, likely_files: [], show_output: false)
      planner, cache = open_planner(purpose, likely_files: likely_files)
      if planner.status[:needs_boot] then run_tests(planner, cache, show_output: show_output)
      elsif purpose != :trace then @progress.reuse(planner.status)
      end
      planner.report(@stopwatch.timings).tap { |report| report.mark_out_of_time if @out_of_time }
    end

    def run_tests(planner, cache, show_output: false)
      with_commands(planner, cache, show_output: show_output) do |commands|
        Dispatcher.new(planner, commands, @settings.jobs, listener: @listener)
                  .call(within: @time_limit&.seconds_for_tests, saves: @session&.saves)
      end
    end

    def with_commands(planner, cache, show_output: false)
      commands = Commands.new(@project, @settings, suite: suite, planner: planner, cache: cache, progress: @progress,
                                                   stopwatch: @stopwatch, kept: @session&.boot_for(suite.framework))
      @progress.during("Preparing") do
        @interruption.guard(-> { close(commands) }) do
          commands.open(show_output: show_output) { yield commands }
        rescue Dispatcher::OutOfTime, Stopped => e
          e.is_a?(Stopped) ? @stopped = true : @out_of_time = true
          @stopwatch.lap(:judge)
        end
      end
    end

    def close(commands)
      @ran_tests = true
      commands.close
    end
  end
end
