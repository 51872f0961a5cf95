# frozen_string_literal: true

RSpec.describe "Signals in the middle of a run", :aggregate_failures do
  include_context "with an ambush"

  def expect_next_run_to_resume(finished)
    expect(statuses(ambush.rerun)).to eq Ambush::RIGHT
    expect(ambush.seen & finished).to eq []
    expect(project.read("lib/prices.rb")).to eq fixture_project("ambush").read("lib/prices.rb")
  end

  def expect_no_wrong_verdict(result)
    expect(statuses(result)).to match(Ambush::RIGHT.map { |right| /#{right}|Pending|RuntimeError/ })
  end

  { "INT" => 130, "TERM" => 143 }.each do |signal, status|
    it "writes a partial report and exits #{status} on SIG#{signal} to the controller" do
      command = hold_a_mutant
      finished = ambush.seen[0...-1]
      command.signal(signal)
      result = command.wait

      expect(result).to exit_with(status)
      expect(result).not_to show_our_backtrace
      expect(result.report["mutagen"]).to include("partial" => true)
      expect(statuses(result)).to eq(Array.new(9) { |at| finished.include?(at) ? Ambush::RIGHT[at] : "Pending" })
      expect_nothing_left
      expect_next_run_to_resume(finished)
    end
  end

  it "takes no verdict from a Ctrl-C that reaches the whole process group" do
    command = hold_a_mutant
    Process.kill("INT", -command.pid)
    result = command.wait

    expect(result).to exit_with(130)
    expect(result).not_to show_our_backtrace
    expect_no_wrong_verdict(result)
    expect_no_process_left
  end

  it "leaves nothing behind, and resumes, after SIGKILL to the controller" do
    command = hold_a_mutant
    finished = ambush.seen[0...-1]
    command.signal("KILL")
    command.wait

    expect_nothing_left
    expect_next_run_to_resume(finished)
  end

  %w[boot slot child].each do |role|
    it "loses and changes no verdict after SIGKILL to the #{role} process" do
      command = hold_a_mutant
      finished = ambush.seen[0...-1]
      pid, = ambush.processes.find { |_, title| title.start_with?("mutagen #{role}") }
      Process.kill("KILL", pid || raise("no #{role} among #{ambush.processes}"))
      ambush.release
      result = command.wait

      expect(result).not_to show_our_backtrace
      expect(statuses(result).values_at(*finished)).to eq Ambush::RIGHT.values_at(*finished)
      expect_no_wrong_verdict(result)
      expect_nothing_left
      expect_next_run_to_resume(finished)
    end
  end

  it "ends a process that a test started with no environment, in a session of its own" do
    project.write("spec/stray_spec.rb", <<~RUBY)
      RSpec.describe("A server") do
        it("starts") { spawn("/usr/bin/env", "setsid", "sleep", "300", unsetenv_others: true, pgroup: true) }
      end
    RUBY

    expect(statuses(ambush.start.wait)).to eq Ambush::RIGHT
    expect_no_process_left
  end

  it "stops a boot that hangs on SIGINT" do
    project.write("spec/hang_spec.rb", "spawn('sleep', '300')\nsleep")
    command = ambush.start
    eventually("the boot to hang") { ambush.processes.value?("sleep 300") }
    command.signal("INT")

    expect(command.wait).to exit_with(130)
    expect_no_process_left
  end
end
