# frozen_string_literal: true

module Mutagen
  module Watching
    # One run of `mutagen watch`. It reads the configuration and the project afresh, as any command does.
    class Round < CLI::Commands::Command
      # Warming a job up takes longer than trying a test on so many.
      MISSES_PER_JOB = 8

      # `saved` are the paths that led to it, or nil for the first. Gives a status if a signal ended it.
      def call(session, board, saved)
        @session = session
        @board = board
        prepare(saved)
        catch(:cut_short) { play(saved) }
        interrupted
      rescue Error, SystemCallError
        # Files that come and go under it, as in a `git checkout`, can break a round in any way.
        session.saves.disturbed?(@listed.to_a) ? interrupted : raise
      end

      public :interrupted

      private

      attr_reader :session

      def play(saved)
        retry_the_missed(saved) if saved
        report = judge(selector.select(arguments, judging: true))
        results.save(results.accept(report))
        @board.finish(report, Processes.now - @started, again: expected?(saved))
        suites.stand_by(selector.nothing) unless session.booted?
      end

      def settings
        @settings ||= Settings.load(flags).with(time_limit: nil, fail_fast: false).then do |loaded|
          arguments.empty? && !loaded.since && !loaded.changed ? loaded.with(since: head(loaded)) : loaded
        end
      end

      # Whether the user waits to hear how this round ends.
      def expected?(saved)
        saved.nil? || saved.any? { @code.include?(_1) || _1.end_with?(".rb") } || @suites&.ran_tests? == true
      end

      def head(loaded)
        return "HEAD" if Project.new(loaded).git.commit?("HEAD")

        raise UsageError, "with no target, `mutagen watch` follows the uncommitted changes, and git has no commit " \
                          "here. Name a file or a folder, or `.` for the whole project."
      end

      def prepare(saved)
        @code = [*Settings::CONFIG_FILES, Settings::BASELINE, *flags.values_at(:config, :baseline).compact]
                .map { |path| File.absolute_path(path).delete_prefix("#{Dir.pwd}/") }
        begin
          @code |= (@listed = project.source_paths | project.test_paths)
        ensure
          @session.saves.begin_round(@project || Project.new(Settings.new), @settings || Settings.new, @code)
        end
        @board.results = results
        check(saved.to_a)
      end

      def check(saved)
        raise UsageError, "watching needs the cache, which `incremental: false` turns off" unless settings.incremental

        results.check
        mistakes = (saved & @code).grep(/\.rb\z/).filter_map { |path| syntax_error(path) }
        raise Unparsed, mistakes.join("\n") if mistakes.any?
      end

      # A boot would take seconds to say the same.
      def syntax_error(path)
        return unless File.file?(path) && !path.match?(%r{(?:\A|/)fixtures/})

        verbose = $VERBOSE
        $VERBOSE = nil
        RubyVM::InstructionSequence.compile(Files.read(path).force_encoding(Encoding::UTF_8), path) && nil
      rescue SyntaxError, ArgumentError => e
        ErrorMessages.plain(e.message.scrub.strip)
      ensure
        $VERBOSE = verbose unless verbose.nil?
      end

      # A test is saved in order to kill one of these. The round must trace and judge much more before it gets to them.
      def retry_the_missed(saved)
        return if (ids = @board.missed_ids).empty?

        tests = (saved & project.test_paths).map { Project::NamedTests.in_edit(_1, *@session.saves.versions(_1)) }
        return if tests.empty?

        in_time { try(@board.report ? selector.again(@board.report, ids: ids) : selector.among(ids), tests) }
      end

      def try(missed, tests)
        jobs = missed.ids.size.fdiv(MISSES_PER_JOB).ceil.clamp(1, settings.jobs)
        suites(settings.with(jobs: jobs)).try(missed, tests, listener: @board)
      end

      def judge(catalog, listener = @board) = in_time { super(catalog, listener) }

      def reach(...) = in_time { super(...) }

      def in_time
        yield.tap { throw :cut_short if signal || @session.saves.overtaken? }
      end
    end
  end
end
