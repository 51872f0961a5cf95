# frozen_string_literal: true

module Mutagen
  # Has the project's suites judge mutants: an engine for its main one, then one for any that another framework runs.
  class Suites
    def initialize(project:, settings:, console:)
      @project = project
      @settings = settings
      @console = console
      @engines = []
    end

    def signal = @engines.filter_map(&:signal).first

    def ran_tests? = @engines.any?(&:ran_tests?)

    # The time limit counts from `started`, a value of `Processes.now`.
    def run(catalog, likely_files:, started:)
      options = { likely_files: likely_files,
                  time_limit: @settings.time_limit&.then { |seconds| Engine::TimeLimit.new(seconds, started) } }
      report = explained { prepared { engine(catalog).run(**options) } }
      with_second(report) do |settings|
        missed = catalog.only(report.missed_ids)
        engine(missed, settings).run(**options) if missed.pending?
      end
    end

    def trace(catalog)
      report = explained { prepared { engine(catalog).trace } }
      with_second(report) { |settings| engine(catalog, settings).trace }
    end

    def recall(catalog)
      report = engine(catalog).recall
      with_second(report) { |settings| engine(catalog.only(report.missed_ids), settings).recall }
    end

    def rerun(catalog, **options)
      report = engine(catalog).rerun(**options)
      with_second(report) { |settings| engine(catalog, settings).rerun(**options) if report.missed_ids.any? }
    end

    private

    def engine(catalog, settings = @settings)
      unless Process.respond_to?(:fork)
        raise UsageError, "judging mutants needs `fork`, which #{RUBY_ENGINE} on #{RUBY_PLATFORM} lacks. " \
                          "Use CRuby on Linux or macOS; on Windows, use WSL."
      end

      Engine.new(project: @project, settings: settings, catalog: catalog, err: @console.err).tap { @engines << _1 }
    end

    def explained
      yield
    rescue FailingTests => e
      files = e.files.select { |file| File.file?(@project.path(file)) }
      chosen = @settings.with(tests: files, test_runner: Project::TestSuite.new(@project, @settings).framework)
      plain = Verification.new(project: @project, settings: chosen, catalog: nil, console: @console) if files.any?
      raise ErrorMessages.with_advice(e, plain&.passes?)
    end

    # Preparing costs a boot, so it waits until the tests turn out to need it.
    def prepared
      yield
    rescue ProjectError
      raise unless Project::TestPreparation.new(@project).call

      @console.note("The tests did not pass, so `test:prepare` was run, as `bin/rails test` does.")
      yield
    end

    # Many apps have a test/ folder that they have not run for years, so a second suite that fails stops nothing.
    def with_second(report)
      framework = Project::TestSuite.new(@project, @settings).second_framework
      return report if framework.nil?
      raise ProjectError, "the run had ended" if signal || @engines.any?(&:out_of_time?)

      cache_path = "#{@settings.cache_path}.#{framework}"
      yield(@settings.with(test_runner: framework, second_suite: true, cache_path: cache_path))
        &.then { |second| report.add_suite(second) }
      report
    rescue ProjectError => e
      report.tap { report.add_notice("The #{framework} tests were left out: #{e.message.lines.first(2).join.chomp}") }
    end
  end
end
