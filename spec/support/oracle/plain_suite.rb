# frozen_string_literal: true

require "rbconfig"

class Oracle
  # A project's ordinary test command, run in a process group of its own under limits of time and memory.
  class PlainSuite
    # `ending` is the Process::Status, or nil if time ran out. `notes` are the witness's.
    Run = Struct.new(:ending, :notes, :tail, :seconds, keyword_init: true)

    RSPEC = ["-e", 'load Gem.bin_path("rspec-core", "rspec")', "spec"].freeze
    MINITEST = ["-Ilib", "-Itest", "-e", <<~RUBY].freeze
      files = Dir["test/**/{*_test,test_*}.rb"].grep_v(%r{/test_helper\\.rb\\z}).sort
      abort "no test files; give the suite's command" if files.empty?
      files.each { |file| require "./" + file }
    RUBY
    TAIL_BYTES = 1500

    def self.usual_command(root)
      bundler = File.exist?(File.join(root, "Gemfile")) ? ["-rbundler/setup"] : []
      [RbConfig.ruby, *bundler, *(File.directory?(File.join(root, "spec")) ? RSPEC : MINITEST)]
    end

    # `command` and `setup` are shell lines or argument lists. "{job}" in a value of `env` becomes the job's number.
    def initialize(root:, job:, command: nil, setup: nil, env: {}, memory: 2 * (1024**3))
      @command = Array(command || self.class.usual_command(root))
      @setup = setup && Array(setup)
      @memory = memory
      @env = (defined?(Bundler) ? Bundler.unbundled_env : ENV.to_h)
             .merge(env.transform_values { |value| value&.gsub("{job}", job.to_s) }, "ORACLE_JOB" => job.to_s)
    end

    def prepare(folder)
      return unless @setup

      ending, tail = execute(@setup, @env, folder, nil)
      raise Error, "the set-up command failed:\n#{tail}" unless ending.success?
    end

    def run(folder, timeout:)
      log = "#{folder}.witness"
      File.write(log, "")
      started = now
      ending, tail = execute(@command, witnessed(log), folder, timeout)
      Run.new(ending: ending, notes: File.readlines(log, chomp: true), tail: tail, seconds: now - started)
    end

    private

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    # RUBYOPT cannot hold a path with a space, so the witness is found through RUBYLIB.
    def witnessed(log)
      @env.merge("ORACLE_WITNESS" => log,
                 "RUBYLIB" => [@env["RUBYLIB"], File.dirname(__dir__)].compact.join(File::PATH_SEPARATOR),
                 "RUBYOPT" => "#{@env["RUBYOPT"]} -roracle/witness")
    end

    def execute(command, env, folder, timeout)
      IO.pipe do |reader, writer|
        pid = Process.spawn(env, *command, chdir: folder, unsetenv_others: true, pgroup: true, rlimit_data: @memory,
                                           rlimit_core: 0, in: File::NULL, out: writer, err: writer)
        writer.close
        tail = String.new
        drain = Thread.new { keep_tail(reader, tail) }
        ending = wait(pid, timeout)
        drain.join(1) || drain.kill.join
        [ending, tail.force_encoding("UTF-8").scrub]
      end
    end

    def wait(pid, timeout)
      waiter = Process.detach(pid)
      waiter.join(timeout)&.value
    ensure
      kill_group(pid)
      waiter&.join
    end

    def kill_group(pid)
      Process.kill("KILL", -pid)
    rescue Errno::ESRCH
      nil
    end

    def keep_tail(reader, tail)
      loop do
        tail << reader.readpartial(65_536)
        tail.replace(tail.byteslice(-TAIL_BYTES..)) if tail.bytesize > TAIL_BYTES
      end
    rescue IOError
      nil
    end
  end
end
