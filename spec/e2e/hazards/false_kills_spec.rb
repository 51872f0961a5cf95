# frozen_string_literal: true

RSpec.describe "Only the mutant can cause a kill" do
  hazard "no_assertions" do
    it("kills nothing") { expect(result.verdicts.values.uniq - ["Ignored"]).to match_array %w[Survived NoCoverage] }
  end

  hazard "order_dependent" do
    it "takes no kill from an order that fails unmutated" do
      expect(mutant("2 + 3", "2 - 3")).to be_judged("Survived")
      expect(mutant("50 - 5", "50 + 5")).to be_judged("Survived")
      expect(mutant("9 - 4", "9 + 4")).to be_judged("Survived")
    end

    it "keeps the kills that those tests make in their usual order" do
      expect(mutant("8 * 2", "8 / 2")).to be_killed_by("needs an earlier test")
      expect(mutant("7 + 1", "7 - 1")).to be_killed_by("needs to come before a later test")
    end

    it("names the test that fails alone") { expect(result.output).to match(/needs an earlier test.*(alone|order)/m) }
  end

  hazard "boot_thread" do
    it "judges in fresh processes, and says so" do
      expect(mutant("net + 20", "net - 20")).to be_killed_by("test_total")
      expect(mutant("net * 2", "net / 2")).to be_judged("Survived")
      expect(result.output).to match(/fresh process/i)
    end
  end

  hazard "worker_numbers" do
    it "keeps workers off each other's files" do
      expect(mutant("30 + 3", "30 - 3")).to be_killed_by("totals")
      expect([mutant("4 + 5", "4 - 5"), mutant("6 - 1", "6 + 1"), mutant("7 * 8", "7 / 8")])
        .to all(be_judged("Survived"))
    end
  end

  users_files = {
    "coverage/.resultset.json" => "{}\n",
    "results.txt" => "from the last plain run\n",
    "examples.txt" => "example_id | status | run_time |\n---------- | ------ | -------- |\n"
  }
  %w[exit_hooks_rspec exit_hooks_minitest].each do |fixture|
    hazard fixture, files: users_files do
      it "takes no verdict from minimum_coverage or other exit hooks" do
        expect(mutant("10 + 5", "10 - 5")).to be_killed_by("check")
        expect([mutant("20 * 3", "20 / 3"), mutant("6 - 2", "6 + 2")]).to all(be_judged("Survived"))
      end

      it "leaves the user's coverage, results and example statuses alone" do
        expect(result).to exit_with(0)
        expect(users_files.keys.to_h { |file| [file, project.read(file)] }).to eq users_files
        expect(Dir.children(project.path("coverage"))).to eq [".resultset.json"]
      end
    end
  end

  hazard "leftover_files" do
    it "does not let the file that one mutant leaves behind decide for the others" do
      expect(mutant("unless keep", "unless true")).to be_judged("Survived")
      expect(mutant("20 + 2", "20 - 2")).to be_judged("Survived")
      expect(mutant("10 + 1", "10 - 1")).to be_killed_by("test_hold")
    end
  end

  hazard "stubbed_world" do
    it "is not seen by tests that stub files and clocks, count messages, trap signals or forbid warnings" do
      expect(mutant("50 + 5", "50 - 5")).to be_judged("Survived")
      expect(["10 + 1", "20 + 2", "30 + 3", "40 + 4"].map { mutant(_1, _1.tr("+", "-")) }).to all(be_judged("Killed"))
      expect(result.report["mutagen"].fetch("setAside")).to eq []
    end
  end

  hazard "long_loop" do
    it "lets a much longer loop survive, even after a slow set-up" do
      expect(mutant("= quick ?", "= false ?")).to be_judged("Survived")
    end
  end

  hazard "looping_set_up" do
    it "does not take a hook's or a memo's long loop for a runaway" do
      expect(mutant("number < 10", "number <= 10")).to be_judged("Survived")
      expect(mutant("number > 20", "number >= 20")).to be_judged("Survived")
      expect(result.output).not_to match(/another order/)
    end
  end

  hazard "introspection" do
    it "shows tests the same paths, lines, callers, locals and literals as a plain run" do
      expect(mutant("8 - 5", "8 + 5")).to be_judged("Survived")
      expect(mutant('"frozen"', '""')).to be_judged("Survived")
      expect(mutant("first > second", "first < second")).to be_judged("Survived")
      expect(mutant("known &&\n", "known ||\n")).to be_judged("Survived")
    end

    it("respects a refinement") { expect(mutant("3 + 4", "3 - 4")).to be_killed_by("uses the refinement") }
  end
end
