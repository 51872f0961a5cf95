# frozen_string_literal: true

require_relative "../../lib/mutagen/worker/probes/loop_budget"

RSpec.describe MutagenWorker::LoopBudget do
  # The block gives the CPU seconds of each iteration.
  def iterations_until_stopped
    clock = 0.0
    allow(MutagenWorker::Clock).to receive(:cpu) { clock }
    budget = described_class.new
    budget.restart(50_000, 0.07, 2000)
    stopped_at = nil
    budget.on_runaway = ->(iterations) { stopped_at = iterations }
    (1..100_000).find do |iteration|
      clock += yield(iteration)
      budget.tick
      stopped_at
    end
  end

  it("gives a steady loop its whole allowance") { expect(iterations_until_stopped { 0.001 }).to eq 50_001 }
  it("gives a quick loop its CPU time too") { expect(iterations_until_stopped { 1e-6 }).to be_between(70_000, 72_000) }
  it("stops a loop that keeps slowing down") { expect(iterations_until_stopped { _1 * 1e-7 }).to be < 10_000 }

  it "does not take one pause for a slowing down" do
    expect(iterations_until_stopped { _1 == 5000 ? 1 : 0.0001 }).to eq 50_001
  end
end
