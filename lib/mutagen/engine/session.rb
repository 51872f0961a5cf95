# frozen_string_literal: true

module Mutagen
  class Engine
    # One use of the workers, from start to end: boot, trace, warm, judge, clean up.
    class Session
      SETUP_JOURNAL = "setup.journal"
      PRIMING_JOURNAL = "priming.journal"
      TEARDOWN_JOURNAL = "teardown.journal"

      def initialize(project, settings, suite:, planner:, cache:, progress:, stopwatch:)
        @project = project
        @settings = settings
        @suite = suite
        @planner = planner
        @cache = cache
        @progress = progress
        @stopwatch = stopwatch
      end

      def call(show_output:)
        prepare(show_output)
        boot
        trace
        judge
        write_stats(ENV.fetch("MUTAGEN_STATS")) if ENV.key?("MUTAGEN_STATS")
        @boot.revive
      rescue Line::Broken => e
        raise Complaint.slot_failed(e.message, @jobs)
      rescue Errno::ENOSPC, Errno::EDQUOT, Errno::EROFS, Errno::EACCES => e
        raise InternalError, "cannot use the temporary folder #{Dir.tmpdir}: #{Error.reason(e)}. See TMPDIR."
      rescue SystemCallError => e
        raise InternalError, "cannot run the workers: #{e.message}. Try fewer --jobs."
      end

      def close
        @progress.clear
        @launcher&.shut_down
        @leftovers&.tidy
        @progress.leftovers(@leftovers.moved) if @leftovers&.moved&.any?
        @cache.finish(@planner.core)
      end

      private

      def prepare(show_output)
        manifest = @suite.manifest
        @scratch = Scratch.new
        @launcher = Launcher.new(@project, @scratch, show_output: show_output)
        @scratch.dump("manifest", manifest.merge(code_manifest, project_manifest, show_output: show_output))
        @stopwatch.lap(:prepare)
      end

      def code_manifest
        sources, probe_count, method_probes = @planner.core.instrumented
        { sources: sources.to_h.transform_keys(&:b), probe_count: probe_count,
          method_probes: @cache.enabled? ? method_probes : [] }
      end

      # A command boots the project itself.
      def project_manifest
        by_command = !@settings.test_command.nil?
        { root: @project.root, token: Random.bytes(4).unpack1("H*"), rails: @project.rails? && !by_command,
          bundle: !@project.gemfile.nil? && !by_command }
      end

      def boot
        @boot = BootProcess.new(@launcher, @settings.boot_timeout)
        @boot.start
        seconds = @stopwatch.lap(:boot)
        @jobs = possible_jobs
        @leftovers = Leftovers.new(@project)
        @dispatcher = Dispatcher.new(@planner, Array.new(@jobs) { |number| lane(number) }, @leftovers)
        @tests = @planner.booted(@scratch.read(SETUP_JOURNAL), seconds: seconds, jobs: @jobs, threads: threads,
                                                               notices: @suite.notes)
        retire_forks if @planner.status[:fresh_only]
        @stopwatch.lap(:boot)
      end

      # Suite hooks start threads too.
      def threads
        found = @boot.threads.dup
        @dispatcher.each_lane { |lane| found.concat(lane.start) } unless @planner.status[:fresh_only]
        found
      end

      # Their threads may hold a port or a lock that a fresh process needs.
      def retire_forks
        @dispatcher.each_lane(&:dismiss_slots)
        @boot.retire
      end

      def lane(number) = Lane.new(number, launcher: @launcher, boot: @boot, planner: @planner, settings: @settings)

      def possible_jobs
        obstacle = @boot.provision(@settings.jobs)
        obstacle ||= "A test command cannot have a database per job." if @settings.test_command && @project.rails?
        return @settings.jobs unless obstacle

        @progress.warning("#{obstacle} Running on one job.") if @settings.jobs > 1
        1
      end

      def trace
        @progress.tracing(@tests, @jobs)
        @dispatcher.drain { nil }
        @leftovers.trace_ended
        @scratch.dump("plan", @planner.end_trace)
        @dispatcher.each_lane(&:warm) unless @planner.status[:fresh_only]
        @stopwatch.lap(:trace)
      end

      # Returns the journal of what priming ran, or nil if there are no primed slots.
      def prime
        tests = @planner.core.warmed(@scratch.read(SETUP_JOURNAL))
        return if tests.empty?

        outcomes = []
        @dispatcher.each_lane { |lane| outcomes << lane.prime(tests, @scratch.path(PRIMING_JOURNAL)) }
        @scratch.read(PRIMING_JOURNAL) if outcomes.all?
      end

      def judge
        forecast = @planner.start_judging(prime)
        @cache.start(@planner.core)
        @progress.reuse(@planner.status) if @cache.enabled?
        @progress.judging(forecast, @jobs)
        @traced_seconds = @dispatcher.busy_seconds
        drain
        @dispatcher.each_lane { |lane| lane.finish(@scratch.path(TEARDOWN_JOURNAL)) }
        drain if @planner.core.add_teardown(@scratch.read(TEARDOWN_JOURNAL)).positive?
        @stopwatch.lap(:judge)
      end

      def drain
        @dispatcher.drain do
          @cache.append(@planner.core)
          @progress.update { @planner.status[:counts] }
        end
      end

      # For the benchmark. All but boot and trace are sums over the jobs.
      def write_stats(path)
        stats, suite_seconds = @planner.stats
        laps = @stopwatch.laps
        idle = (laps[:judge] * @jobs) - (@dispatcher.busy_seconds - @traced_seconds)
        seconds = { boot: laps[:prepare] + laps[:boot], trace: laps[:trace], **stats[:seconds], idle: idle }
        Files.write!(path, JSON.generate(seconds: seconds, suite_seconds: suite_seconds, mutants: stats[:mutants]))
      end
    end
  end
end
