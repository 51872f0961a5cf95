# frozen_string_literal: true

module Mutagen
  # Has the project's suites judge mutants: an engine for its main one, then one for any that another framework runs.
  class Suites
    # Tells a listener of the second suite's verdicts, each joined with that of the first.
    class Combined
      def initialize(listener, first)
        @listener = listener
        @first = first
      end

      def hear(verdicts)
        both = @first.among(verdicts.keys).tap { _1.add_suite(yield(verdicts.keys)) }
        @listener.hear(both.verdicts.to_h) { |ids| both.among(ids) }
      end
    end

    # `session` is that of `mutagen watch`.
    def initialize(project:, settings:, console:, session: nil)
      @session = session
      @project = project
      @settings = settings
      @console = console
      @engines = []
    end

    def signal = @engines.filter_map(&:signal).first

    def ran_tests? = @engines.any?(&:ran_tests?)

    # The time limit counts from `started`, a value of `Processes.now`. What the first suite misses is no news until the
    # second has missed it too.
    def run(catalog, likely_files:, started:, listener: nil)
      options = { likely_files: likely_files, time_limit: time_limit(started) }
      report = explained { prepared { engine(catalog).run(**options, listener: (listener unless second_framework)) } }
      with_second(report) do |settings|
        missed = catalog.only(report.missed_ids)
        engine(missed, settings).run(**options, listener: listener && Combined.new(listener, report)) if missed.pending?
      end
    end

    # See Engine#reach. The catalog is an empty one.
    def reach(catalog, tests, boot:, started:)
      former, tests = tests.partition { _1.key?(:text) }
      options = { boot: boot, time_limit: time_limit(started) }
      before = traces_former?(former, boot) ? former_reach(catalog, former, options[:time_limit]) : []
      today = ended? ? [] : present_reach(catalog, after(before, tests), options)
      raise OutOfTime, "the time limit came before the named tests were traced" if @engines.any?(&:out_of_time?)

      Project::Reach.selected(before, today)
    end

    def try(catalog, tests, listener:) = engine(catalog).try(tests, listener: listener)

    def stand_by(catalog) = engine(catalog).stand_by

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

    def time_limit(started) = @settings.time_limit&.then { |seconds| Engine::TimeLimit.new(seconds, started) }

    def suite = @suite ||= Project::TestSuite.new(@project, @settings)

    def second_framework = suite.second_framework

    def ended? = signal || @engines.any? { _1.out_of_time? || _1.stopped? }

    # It costs a whole boot, which is too much for each save.
    def traces_former?(tests, boot) = tests.any? && boot && !@session && !@settings.test_command

    def after(former, tests)
      unknown = former.flat_map { _1[:unknown] }
      tests.map { |test| test.merge(former_is_traced: former.any? && !unknown.include?(test[:path])) }
    end

    def present_reach(catalog, tests, options)
      [explained { prepared { engine(catalog).reach(tests, **options) } }, *second_reach(catalog, tests, options)]
    end

    # The run will say why that suite is left out.
    def second_reach(catalog, tests, options)
      second = second_framework unless ended?
      second ? [engine(catalog, @settings.for_second_suite(second)).reach(tests, **options)] : []
    rescue ProjectError
      []
    end

    def former_reach(catalog, tests, time_limit)
      [@settings, *second_framework&.then { @settings.for_second_suite(_1) }].filter_map do |settings|
        next if ended?

        found = engine(catalog, settings.with(incremental: false)).former_reach(tests, time_limit: time_limit)
        found.tap { warn_of_untraced(_1[:unknown]) }
      rescue ProjectError
        nil # The run will say why the project does not boot.
      end
    end

    def warn_of_untraced(files)
      return if files.empty? || ended?

      @console.warning("the old version of #{files.first(3).join(", ")} does not load, so code that only it reached " \
                       "may not be selected.")
    end

    def engine(catalog, settings = @settings)
      unless Process.respond_to?(:fork)
        raise UsageError, "judging mutants needs `fork`, which #{RUBY_ENGINE} on #{RUBY_PLATFORM} lacks. " \
                          "Use CRuby on Linux or macOS; on Windows, use WSL."
      end

      Engine.new(project: @project, settings: settings, catalog: catalog, console: @console, session: @session)
            .tap { @engines << _1 }
    end

    # Whoever watches has just written the test, and wants to hear soon.
    def explained
      yield
    rescue FailingTests => e
      raise if @session

      files = e.files.select { |file| File.file?(@project.path(file)) }
      chosen = @settings.with(tests: files, test_runner: suite.framework)
      plain = Verification.new(project: @project, settings: chosen, catalog: nil, console: @console) if files.any?
      raise ErrorMessages.with_advice(e, during("Running the failing tests without Mutagen") { plain&.passes? })
    end

    def during(activity, &work) = Engine::Progress.new(@console).during(activity, &work)

    # Preparing costs a boot, so it waits until the tests turn out to need it.
    def prepared
      yield
    rescue ProjectError
      raise if @session && !@session.may_prepare?
      raise unless during("Running `test:prepare`") { Project::TestPreparation.new(@project).call }

      @console.note("The tests did not pass, so `test:prepare` was run, as `bin/rails test` does.")
      yield
    end

    # Many apps have a test/ folder that they have not run for years, so a second suite that fails stops nothing.
    def with_second(report)
      framework = second_framework or return report
      raise ProjectError, "the run had ended" if ended?

      yield(@settings.for_second_suite(framework))&.then { |second| report.add_suite(second) }
      report
    rescue ProjectError => e
      report.tap { report.add_notice("The #{framework} tests were left out: #{e.message.lines.first(2).join.chomp}") }
    end
  end
end
