# frozen_string_literal: true

RSpec.describe "Mutants and tests that misbehave" do
  hazard "runaways", oracle: { timeout: 2, jobs: 2 } do
    it "stops endless loops and waits, despite rescue Exception, ignored signals and a frozen clock" do
      expect(mutant("left - 1", "left + 1")).to be_judged("Timeout")
      expect(mutant("if done", "if false")).to be_judged("Timeout")
      expect(mutant("if again", "if true")).to be_judged("Timeout")
      expect(mutant("if forever", "if true")).to be_judged("Timeout")
    end

    it("detects endless recursion") { expect(mutant("= deeper ?", "= true ?")).to be_judged("Killed", "Timeout") }
    it("goes on to judge the rest") { expect(mutant("if done", "if true")).to be_judged("Survived") }
  end

  hazard "memory_hog", oracle: { memory: 1024**3 } do
    it "stops a mutant at the memory cap" do
      expect(mutant("= huge ?", "= true ?")).to be_judged("Timeout")
      expect(mutant("= huge ?", "= true ?").edit.reason).to match(/memory/i)
    end
  end

  hazard "noisy" do
    it "is not disturbed by what tests do with their streams" do
      expect(mutant("10 + 1", "10 - 1")).to be_killed_by("test_prints_megabytes")
      expect(mutant("20 + 2", "20 - 2")).to be_killed_by("test_prints_binary")
      expect(mutant("30 + 3", "30 - 3")).to be_killed_by("test_reads_standard_input")
      expect(mutant("40 + 4", "40 - 4")).to be_killed_by("test_closes_standard_output")
      expect(mutant("50 + 5", "50 - 5")).to be_judged("Survived")
    end

    it "keeps the noise out of its own output and report" do
      expect(result.output.bytesize).to be < 50_000
      expect(File.size(project.path("mutagen-results/report.json"))).to be < 200_000
    end
  end
end
