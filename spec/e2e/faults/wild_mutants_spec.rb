# frozen_string_literal: true

RSpec.describe "A mutant that runs wild", :aggregate_failures do
  include_context "with an ambush"

  before { project.edit(".mutagen.yml", "minimum_timeout: 120", "minimum_timeout: 2") }

  # The mutant of the last price, which would survive, makes the test run this code.
  def verdict_when_it(code)
    project.edit("spec/prices_spec.rb", "    checked =", "    if list.last.zero? then #{code} end\n    checked =")
    result = ambush.start.wait

    expect(result).to exit_with(0)
    expect(result.output.bytesize).to be < 50_000
    expect(statuses(result)[0...-1]).to eq Ambush::RIGHT[0...-1]
    expect_nothing_left
    statuses(result).last
  end

  it "is killed by its segfault" do
    expect(verdict_when_it('Process.setrlimit(:CORE, 0); Process.kill("SEGV", Process.pid); sleep')).to eq "Killed"
  end

  it "survives if it only leaves processes behind" do
    expect(verdict_when_it('3.times { fork { fork { sleep }; sleep } }; spawn("sleep", "300")')).to eq "Survived"
  end

  it "leaves no process that started its own session" do
    expect(verdict_when_it('spawn("sleep", "300", pgroup: true); fork { Process.setsid; sleep }')).to eq "Survived"
  end

  it "is judged by the real process when a fork of it goes on through the tests" do
    expect(verdict_when_it('copy = fork; copy ? Process.wait(copy) : raise("only in the copy")')).to eq "Survived"
  end

  it "times out while it floods its output" do
    expect(verdict_when_it('loop { [$stdout, $stderr].each { _1.write("x" * 65_536) } }')).to eq "Timeout"
  end

  it "times out when it stops its own process" do
    expect(verdict_when_it('Process.kill("STOP", Process.pid)')).to eq "Timeout"
  end
end
