# frozen_string_literal: true

RSpec.describe "A mutant is active wherever its code runs" do
  hazard "definitions" do
    it "runs however the method was defined" do
      expect(mutant("side * side", "side / side")).to be_killed_by("keeps the alias")
      expect(mutant("5 - 3", "5 + 3")).to be_killed_by("has diagonals")
      expect(mutant("super + 10", "super - 10")).to be_judged("Killed")
      expect(mutant("inner * 3", "inner / 3")).to be_judged("Killed")
    end

    it "runs in default arguments, under parallelize_me!" do
      expect(mutant("size + 3", "size - 3")).to be_killed_by("has defaults")
      expect(mutant("by - 1", "by + 1")).to be_killed_by("has defaults")
    end

    it "tells apart two tests of the same name" do
      verdicts = [mutant("side * 4", "side / 4"), mutant("2 + 2", "2 - 2")]

      expect(verdicts).to all(be_killed_by("works"))
      expect(verdicts.map { |verdict| verdict.entry["killedBy"] }.uniq.size).to eq 2
    end

    it "does not take a skip for a failure" do
      expect(mutant("area(_side) = :redefined", "area(_side) = nil")).to be_judged("Survived")
    end
  end

  hazard "later_lines" do
    it "reaches the later lines of a hash, a chain and a heredoc" do
      expect(mutant("net + 20", "net - 20")).to be_killed_by("totals")
      expect(mutant("number * 2", "number / 2")).to be_killed_by("doubles")
      expect(mutant("count - 1", "count + 1")).to be_killed_by("writes")
    end

    it("does not reach an operand that never ran") { expect(mutant("70 + 7", "70 - 7")).to be_judged("NoCoverage") }
  end

  hazard "late_loading" do
    it "runs in files loaded by autoload, Zeitwerk, require and load" do
      expect(mutant("8 * 2", "8 / 2")).to be_killed_by("calls an autoloaded method")
      expect(mutant("6 * 5", "6 / 5")).to be_killed_by("calls a method through Zeitwerk")
      expect(mutant("50 + 5", "50 - 5")).to be_killed_by("requires in a method")
      expect(mutant("12 + 13", "12 - 13")).to be_killed_by("loads by a relative path")
    end

    it "does not credit a constant only to the test that happened to load it" do
      expect(mutant("3 + 4", "3 - 4")).to be_killed_by("reads an autoloaded constant")
      expect(mutant("90 - 10", "90 + 10")).to be_killed_by("reads a constant through Zeitwerk")
    end

    it("runs through a symlink") { expect(mutant("9 - 8", "9 + 8")).to be_killed_by("follows a symlink") }
    it("leaves a file that never loads uncovered") { expect(mutant("14 + 15", "14 - 15")).to be_judged("NoCoverage") }
  end

  hazard "lazy_plugin" do
    it "does not load ahead a file that the mutant fails to load" do
      expect(mutant("unless plain", "unless true")).to be_killed_by("test_export")
    end
  end

  hazard "bundled" do
    it "judges a file that the gemspec loads" do
      expect(mutant("4 + 3", "4 - 3")).to be_judged("Killed")
      expect(mutant("PROTOCOL * 2", "PROTOCOL / 2")).to be_killed_by("test_next_protocol")
    end
  end

  hazard "elsewhere" do
    it "runs in a thread, a fiber, a fork and a spawned Ruby" do
      expect(mutant("11 + 1", "11 - 1")).to be_killed_by("test_thread")
      expect(mutant("12 + 2", "12 - 2")).to be_killed_by("test_fiber")
      expect(mutant("13 + 3", "13 - 3")).to be_killed_by("test_fork")
      expect(mutant("14 + 4", "14 - 4")).to be_killed_by("test_spawn")
      expect(mutant("15 + 5", "15 - 5")).to be_killed_by("test_spawn_without_rubyopt")
    end

    it "judges a file that only a spawned Ruby loads" do
      expect(mutant("40 * 2", "40 / 2")).to be_killed_by("test_executable")
      expect(mutant("20 + 5", "20 - 5")).to be_killed_by("test_executable")
      expect(mutant("9 - 7", "9 + 7")).to be_judged("Survived")
    end
  end

  hazard "exits" do
    it "kills a mutant that ends the process, whatever the status" do
      expect(mutant("== :done", "!= :done")).to be_judged("Killed")
      expect(mutant("== :panic", "!= :panic")).to be_judged("Killed")
      expect(mutant("== :denied", "!= :denied")).to be_judged("Killed")
      expect(mutant("> 1000", "< 1000")).to be_judged("Killed")
    end
  end
end
