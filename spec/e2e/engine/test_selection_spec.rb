# frozen_string_literal: true

RSpec.describe "Choosing the tests that a mutant faces", :aggregate_failures do
  let(:project) { fixture_project("shop") }

  it "runs only the reaching tests, and stops at the first failure" do
    result = project.mutagen("run")

    expect(result).to exit_with(1)
    expect(mutant("30 * 3", "30 / 3", result).entry).to include("status" => "Survived", "testsCompleted" => 1)
    expect(mutant("20 + 2", "20 - 2", result).killers.size).to eq 1
    expect(mutant("40 - 4", "40 + 4", result)).to be_judged("NoCoverage")
  end

  it "narrows the suite with --tests, and says so" do
    result = project.mutagen("run", "--tests", "spec/unchecked*_spec.rb")

    expect(mutant("20 + 2", "20 - 2", result)).to be_judged("Survived")
    expect(result.stdout).to include "spec/unchecked*_spec.rb"
  end

  it "faces every mutant with the whole suite under --no-coverage" do
    result = project.mutagen("run", "--no-coverage")

    expect(mutant("30 * 3", "30 / 3", result).entry).to include("status" => "Survived", "testsCompleted" => be >= 4)
    expect(mutant("40 - 4", "40 + 4", result).entry).to include("testsCompleted" => be >= 4)
    expect(mutant("20 + 2", "20 - 2", result)).to be_judged("Killed")
  end

  it "finds every killer under --matrix, also after a run without it" do
    project.mutagen("run")
    result = project.mutagen("run", "--matrix")

    expect(mutant("20 + 2", "20 - 2",
                  result).killers).to match_array ["checked checks exactly", "checked checks roughly"]
    expect(result.stdout).to include "only calls"
  end

  it "obeys the suite's own filters, and is not fooled by --dry-run" do
    project.write(".rspec", "--tag ~slow\n--dry-run\n")
    project.write("spec/slow_spec.rb", 'RSpec.describe("slow", :slow) { it("is left out") { Shop.unused + nil } }')
    result = project.mutagen("run")

    expect(mutant("40 - 4", "40 + 4", result)).to be_judged("NoCoverage")
    expect(mutant("20 + 2", "20 - 2", result)).to be_judged("Killed")
  end

  describe "for load-time mutants" do
    before do
      project.write("lib/units.rb", "module Units\n  DOZEN = 6 + 6\n  SCORE = 4 * 5\nend\n")
      project.write("lib/carton.rb", "require 'units'\nmodule Carton\n  def self.size = Units::DOZEN\nend\n")
      project.write("spec/carton_spec.rb", <<~RUBY)
        require "carton"
        RSpec.describe(Carton) { it("holds a dozen") { expect(Carton.size).to eq 12 } }
      RUBY
    end

    def run_with(mode) = project.mutagen("run", "lib/units.rb", "--load-time", mode)

    it "runs the whole suite with `all`" do
      result = run_with("all")

      expect(mutant("6 + 6", "6 - 6", result)).to be_killed_by("holds a dozen")
      expect(mutant("4 * 5", "4 / 5", result).entry).to include("status" => "Survived", "testsCompleted" => 5)
    end

    it "runs the tests that use the constant with `related`, and a survivor says what it faced" do
      result = run_with("related")

      expect(mutant("6 + 6", "6 - 6", result)).to be_killed_by("holds a dozen")
      expect(mutant("4 * 5", "4 / 5", result).entry.fetch("testsCompleted", 0)).to be < 5
      expect(mutant("4 * 5", "4 / 5", result).edit.reason).to match(/related/)
    end

    it "leaves them out of the score with `skip`" do
      expect(run_with("skip").verdicts.values.uniq).to eq ["Ignored"]
    end
  end
end
