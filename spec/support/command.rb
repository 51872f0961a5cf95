# frozen_string_literal: true

require "json"
require "tmpdir"

# A running command in its own process group, outside our bundle, with its output kept in files.
class Command
  class TimedOut < StandardError; end

  # What a command did. `status` follows the shell: 128 plus the signal's number if one ended it.
  Result = Struct.new(:status, :stdout, :stderr, :report, keyword_init: true) do
    def output = stdout + stderr

    # The report's mutants, each with its file under "file".
    def mutants
      raise "no report was written:\n#{inspect}" unless report

      report["files"].flat_map { |file, entry| entry["mutants"].map { |mutant| mutant.merge("file" => file) } }
    end

    def verdicts = mutants.to_h { |mutant| mutant.values_at("id", "status") }
    def inspect = "status #{status}\n--- stdout\n#{stdout.scrub}\n--- stderr\n#{stderr.scrub}"
  end

  # The machine that runs the specs must not change what the commands print or write.
  AMBIENT = /\A(CI\z|GITHUB_|MUTAGEN\z|MUTAGEN_(WORKER|MUTANTS)\z|TEST_ENV_NUMBER\z|SPEC_OPTS\z|NO_COLOR\z)/

  def self.environment
    (defined?(Bundler) ? Bundler.unbundled_env : ENV.to_h).reject { |name, _| name.match?(AMBIENT) }
  end

  attr_reader :pid

  def initialize(argv, chdir:, env: {}, stdin: "", report: nil, **spawn_options)
    @argv = argv
    @report = report
    @earlier_report = report_stamp
    @streams = Dir.mktmpdir("streams", TempProject.base)
    File.binwrite(stream(:in), stdin)
    redirections = %i[in out err].to_h { |name| [name, stream(name)] }
    @pid = Process.spawn(self.class.environment.merge(env), *argv,
                         chdir: chdir, unsetenv_others: true, pgroup: true, **redirections.merge(spawn_options))
    @waiter = Process.detach(@pid)
  end

  def signal(name) = Process.kill(name, pid)
  def running? = @waiter.alive?
  def stdout = read(:out)
  def stderr = read(:err)

  def wait(timeout: 180)
    unless @waiter.join(timeout)
      stop
      raise TimedOut, "#{@argv.join(" ")} ran for over #{timeout} s:\n#{stdout.scrub}\n#{stderr.scrub}"
    end
    status = @waiter.value
    Result.new(status: status.exitstatus || (128 + status.termsig), stdout: stdout, stderr: stderr, report: report)
  end

  def stop
    Process.kill("KILL", -pid) if running?
    @waiter.join
  end

  private

  def stream(name) = File.join(@streams, name.to_s)
  def read(name) = File.exist?(stream(name)) ? File.read(stream(name), encoding: "UTF-8") : ""

  def report_stamp = (File.stat(@report).then { [_1.ino, _1.ctime] } if @report && File.file?(@report))

  # A report that an earlier command left is not this one's.
  def report
    JSON.parse(File.read(@report, encoding: "UTF-8")) unless [nil, @earlier_report].include?(report_stamp)
  end
end
