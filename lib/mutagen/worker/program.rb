# frozen_string_literal: true

require_relative "../worker"
require_relative "bundle"
require_relative "failure"
require_relative "plain_app"
require_relative "probes/class_usage"
require_relative "randomness"
require_relative "shared_state"
require_relative "spawned"

module MutagenWorker
  # The steps of a test run before its first test, which every kind of worker takes some of: boot, enter a slot, warm.
  class Program
    # A failure that is already in words.
    class Failed < StandardError
      attr_reader :failure

      def initialize(failure)
        @failure = failure
        super(failure.message)
      end
    end

    attr_reader :app, :framework, :sources, :manifest, :observer, :randomness
    # Where the threads were started that did not come along from a standby.
    attr_accessor :lost_threads

    def initialize(scratch)
      @scratch = scratch
      @manifest = read("manifest")
      Failure.root = root
      @sources = Sources.new(manifest[:sources])
      @app = build_app
      @framework = build_framework
      @randomness = Randomness.new(framework)
      @skipped = (manifest[:skipped_files] | manifest[:former_tests].keys).to_h { |file| [file, true] }
      @observer = Observer.new(manifest, scratch, sources)
    end

    def root = manifest[:root]

    # What the trace found, once there is one.
    def plan = @plan ||= read("plan")

    # What the first boot found: the names of its tests, in task, and the files that it loaded.
    def first_boot = @first_boot ||= read("first-boot")

    def record_first_boot
      homes = framework.describe[:tests].map { |test| test[:files].last }
      File.binwrite("#{@scratch}/first-boot",
                    Marshal.dump({ keys: framework.keys, homes: homes, files: sources.asked_for }))
    end

    # Test files that this process is not to load, if it has yet to.
    def skip(files) = files.each { |file| @skipped[file] = true }

    # A standby serves runs that skip different files.
    def skip_nothing = @skipped.clear

    # In a fork of a standby. The manifest is that of a later run, and only its sources and skipped files differ.
    def join_run(slot)
      latest = read("manifest")
      manifest[:sources].replace(latest[:sources])
      manifest.update(latest.slice(:probe_count, :method_probes))
      skip(latest[:skipped_files])
      observer.before_boot
      app.before_boot(slot) if slot
    end

    # The tests of the first boot that this one should have too.
    def expected_keys = first_boot[:keys].zip(first_boot[:homes]).filter_map { |key, home| key unless @skipped[home] }

    # Given a slot, it boots on that slot's databases.
    def boot(slot = nil)
      observer.before_boot
      app.before_boot(slot)
      Bundling.during { Bundle.set_up } if manifest[:bundle]
      load_tests
      app.after_boot
      observer.after_boot
      ClassUsage.new.watch
      @boot_rubies = SharedState.rubies unless slot || manifest[:databases]
    end

    # For a slot. A boot that owns databases stays alive, and would keep its server's port from a fresh process.
    def shared_state
      manifest[:databases] ? [] : Uses.pause { @boot_rubies | SharedState.rubies | SharedState.databases }
    end

    # Runs the block between the suite's before and after hooks, on the slot's databases.
    def in_slot(number, &block)
      ENV["MUTAGEN_WORKER"] = number.to_s
      ENV["TEST_ENV_NUMBER"] = number.zero? ? "" : (number + 1).to_s
      app.enter_slot(number)
      MutagenWorker.run_hooks(:slot_start, number)
      framework.with_suite_hooks(&block)
      MutagenWorker.run_hooks(:slot_end, number)
      app.leave_slot(number)
    end

    def warm(&between_steps)
      Uses.pause do
        framework.warm
        app.warm(plan[:late_files], &between_steps)
      end
    end

    def invite_spawned(journal, task) = Spawned.invite(@scratch, journal, task, observer.home)

    # For all that runs outside tests and without a mutant.
    def setup_journal = @setup_journal ||= Journal.new("#{@scratch}/setup.journal")

    def seal_changes(journal) = observer.changes.seal && journal.write(:met_files)

    def record_setup(journal = setup_journal)
      journal.write(:setup, **MutagenWorker.recorder.drain, loaded: sources.drain_loaded,
                                                            iterations: LOOP_BUDGET.iterations)
    end

    def failure_for(error) = error.is_a?(Failed) ? error.failure : Failure.from(error)

    private

    def read(name) = Marshal.load(File.binread("#{@scratch}/#{name}")) # rubocop:disable Security/MarshalLoad

    def load_tests
      framework.load(@skipped) { require manifest[:require] if manifest[:require] }
      manifest[:former_tests].each { |file, text| load_former(file, text) }
    end

    # It may need code that has gone since. The planner sees which files have no tests.
    def load_former(file, text)
      LoadHook.compile(text, file, file).eval
    rescue StandardError, ScriptError
      nil
    end

    def build_app
      return PlainApp.new(root: root) unless manifest[:databases]

      require_relative "rails/app"
      Rails::App.new(root: root, scratch: @scratch, token: manifest[:token])
    end

    def build_framework
      require_relative "frameworks/#{manifest[:framework]}"
      Frameworks.const_get(manifest[:framework].split("_").map(&:capitalize).join).new(manifest)
    end
  end
end
