# frozen_string_literal: true

module Mutagen
  class Engine
    # Carries out the planner's commands (protocol/command.rs), a method each. It decides nothing: each method returns
    # an event and the lines that workers journalled.
    class Commands
      SETUP_JOURNAL = "setup.journal"
      DONE = ["done", ""].freeze

      # `kept` is the boot that `mutagen watch` keeps.
      def initialize(project, settings, suite:, planner:, cache:, progress:, stopwatch:, kept: nil)
        @kept = kept
        @project = project
        @settings = settings
        @suite = suite
        @planner = planner
        @cache = cache
        @progress = progress
        @stopwatch = stopwatch
      end

      # Commands can be carried out within the block.
      def open(show_output:)
        prepare(show_output)
        yield
        @stopwatch.lap(:judge)
        write_stats(ENV.fetch("MUTAGEN_STATS")) if ENV.key?("MUTAGEN_STATS")
        @boot.revive
      rescue Processes::Channel::Broken => e
        raise ErrorMessages.slot_failed(e.message, @jobs.size)
      rescue Errno::ENOSPC, Errno::EDQUOT, Errno::EROFS, Errno::EACCES => e
        raise InternalError, "cannot use the temporary folder #{Dir.tmpdir}: #{Error.reason(e)}. See TMPDIR."
      rescue SystemCallError => e
        raise InternalError, "cannot run the workers: #{e.message}. Try fewer --jobs."
      end

      def carry_out(command, job) = send(command[:name], @jobs&.at(job), **command.except(:name))

      def keep_verdicts = @cache.append(@planner.core)

      def stand_by
        @progress.step("Booting")
        @scratch.dump("manifest", @manifest.merge(skipped_files: []))
        @kept.attend(@launcher, @project, @settings, @manifest)
        @stopwatch.lap(:boot)
      end

      def close
        @progress.step("Cleaning up")
        @launcher&.shut_down
        @cache.finish(@planner.core)
      end

      private

      def boot(_job, skipped_files:)
        seconds = start_boot(absolute(skipped_files))
        @progress.step("Starting the jobs")
        @jobs ||= make_jobs
        @notices ||= @suite.notes + Project::LeftOut.new(@project, @settings, @suite).notes(@boot.loaded)
        [{ booted: { seconds: seconds, jobs: @jobs.size, threads: @boot.threads, notices: @notices } }, setup_lines]
      rescue ProjectError
        skipped_files.empty? ? raise : ["boot_failed", setup_lines]
      end

      # Returns how long a boot takes that is not forked from a standby, as deadlines must allow for one.
      def start_boot(skipped_files)
        @jobs ? @jobs.each(&:reset) : @kept && stand_by
        @progress.step(@kept ? "Loading your code" : "Booting")
        @scratch.dump("manifest", @manifest.merge(skipped_files: skipped_files))
        @stopwatch.lap(:judge)
        @boot.start(alone: true)
        @stopwatch.lap(:boot) + (@kept ? @kept.standby.seconds : 0)
      end

      def start_slot(job) = [{ slot_started: job.start }, setup_lines]

      def stop_forks(job)
        job.dismiss_slots
        @boot.retire
        DONE
      end

      def start_trace(_job, tests:, jobs:, files:)
        @stopwatch.lap(:boot)
        before = @jobs.sum(&:tests_traced)
        @progress.tracing(tests, jobs, files, @planner) { [@jobs.sum(&:tests_traced) - before, @jobs.map(&:underway)] }
        DONE
      end

      def run(job, task:)
        started = Processes.now
        spliced = task[:splices].empty? ? [] : @planner.core.spliced(task[:splices])
        journal, ending = job.carry_out(task.merge(skipped_files: absolute(task[:skipped_files])), spliced)
        seconds = Processes.now - started
        [{ ran: { ending: ending, seconds: seconds, at: @stopwatch.total } }, journal]
      end

      def end_trace(_job, plan:)
        @progress.step("Warming up")
        @cache.add_new_inputs(@planner.core)
        @scratch.dump("plan", plan)
        ["done", setup_lines]
      end

      def warm(job)
        job.warm
        ["done", setup_lines]
      end

      def prime(job, tests:)
        passed, journal = job.prime(tests)
        [{ primed: { passed: passed } }, journal]
      end

      def start_judging(_job, forecast:)
        @stopwatch.lap(:trace)
        @cache.start(@planner.core)
        status = @planner.status
        @progress.judging(forecast, @jobs.size, (status if @cache.enabled? || status[:counts].empty?), @planner)
        DONE
      end

      def tear_down(job) = ["done", job.finish]

      def setup_lines = @scratch.read_new_lines(SETUP_JOURNAL)

      def prepare(show_output)
        manifest = @suite.manifest
        standby = @kept&.standby
        @scratch = standby&.new_scratch || Processes::Scratch.new
        @launcher = Processes::Launcher.new(@project, @scratch, show_output: show_output, standby: standby)
        @boot = Processes::BootProcess.new(@launcher, @settings.boot_timeout)
        @manifest = manifest.merge(code_manifest, project_manifest, show_output: show_output)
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
        { root: @project.root, token: @kept&.standby&.token || Random.bytes(4).unpack1("H*"),
          rails: @project.rails? && !by_command,
          kept_files: @settings.kept_files || [], databases: !by_command && (@project.rails? || @suite.database?),
          bundle: !@project.gemfile.nil? && !by_command }
      end

      def absolute(files) = files.map { |file| @project.path(file) }

      def make_jobs
        Array.new(possible_jobs) do |number|
          Processes::Job.new(number, launcher: @launcher, boot: @boot, settings: @settings)
        end
      end

      def possible_jobs
        obstacle = @boot.provision(@settings.jobs)
        obstacle ||= "A test command cannot have a database per job." if @settings.test_command && @project.rails?
        return @settings.jobs unless obstacle

        @progress.warning("#{obstacle} Running on one job.") if @settings.jobs > 1
        1
      end

      # For the benchmark. All but boot and trace are sums over the jobs.
      def write_stats(path)
        stats, suite_seconds = @planner.stats
        laps = @stopwatch.laps
        idle = (laps[:judge] * @jobs.size) - stats[:seconds].values.sum
        seconds = { boot: laps[:prepare] + laps[:boot], trace: laps[:trace], **stats[:seconds], idle: idle }
        Files.write!(path, JSON.generate(seconds: seconds, suite_seconds: suite_seconds, mutants: stats[:mutants]))
      end
    end
  end
end
