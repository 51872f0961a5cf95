# frozen_string_literal: true

# Runs Mutagen on the ambush project, whose test holds one mutant's process still so that a spec can inject a fault.
class Ambush
  # The statuses of its mutants in source order: only the first two prices are checked.
  RIGHT = ((["Killed"] * 2) + (["Survived"] * 7)).freeze

  attr_reader :project, :command

  def initialize
    @project = TempProject.new("ambush")
    # Under tmp/, or its files would be inputs of the tests that change during the run.
    @trap = TempProject.new(name: "trap").tap { |trap| File.symlink(trap.root, @project.path("tmp")) }
    @scratch = TempProject.new
  end

  def env = { "TRAP" => project.path("tmp"), "TMPDIR" => @scratch.root }
  def start(*flags) = @command = project.start("run", "--jobs", 1, *flags, env: env)
  def arm = @trap.write("armed", "")
  def release = @trap.write("release", "")
  def held_pid = @trap.exist?("held") && @trap.read("held")[/\d+(?=\n)/]&.to_i

  # The positions of the mutants that tests have met, in order.
  def seen = @trap.exist?("seen") ? @trap.read("seen").split.map(&:to_i).uniq : []

  def rerun(*flags)
    @trap.write("seen", "")
    start(*flags).wait
  end

  def temporary_files = Dir.children(@scratch.root)

  # Titles by pid of the living processes that work in the project's folder.
  def processes
    Dir["/proc/[0-9]*"].each_with_object({}) do |entry, found|
      next unless File.readlink("#{entry}/cwd") == project.root

      found[File.basename(entry).to_i] = File.read("#{entry}/cmdline").tr("\0", " ").strip
    rescue SystemCallError
      next
    end
  end

  def clean_up
    command&.stop
    processes.each_key do |pid|
      Process.kill("KILL", pid)
    rescue Errno::ESRCH
      next
    end
  end
end

RSpec.shared_context "with an ambush" do
  let(:ambush) { Ambush.new }
  let(:project) { ambush.project }

  before { skip "needs /proc" unless File.directory?("/proc/self") }
  after { ambush.clean_up }

  def hold_a_mutant
    ambush.arm
    command = ambush.start
    eventually("a mutant to be held") { ambush.held_pid || (raise command.wait.inspect unless command.running?) }
    command
  end

  def statuses(result) = result.mutants.map { |mutant| mutant["status"] }

  def expect_nothing_left
    expect_no_process_left
    expect(ambush.temporary_files).to eq []
  end

  def expect_no_process_left
    eventually("every process to end", timeout: 15) { ambush.processes.empty? }
  rescue RuntimeError
    expect(ambush.processes).to eq({})
  end
end
