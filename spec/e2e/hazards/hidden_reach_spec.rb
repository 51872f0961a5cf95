# frozen_string_literal: true

RSpec.describe "Code that a test depends on without running it" do
  hazard "computed_once" do
    it "lets a later test kill a value that an earlier test computed" do
      expect(mutant("2 * 5", "2 / 5")).to be_killed_by("asserts the rate")
      expect(mutant("7 + 4", "7 - 4")).to be_killed_by("asserts the surcharge")
      expect(mutant("90 + 9", "90 - 9")).to be_killed_by("asserts the ceiling")
    end

    it "does the same for singletons, keyed caches and registries" do
      expect(mutant("30 - 8", "30 + 8")).to be_killed_by("asserts the singleton")
      expect(mutant("number * number", "number / number")).to be_killed_by("asserts the keyed cache")
      expect(mutant("length - 1", "length + 1")).to be_killed_by("asserts the registry")
    end
  end

  hazard "unrepeatable" do
    it "follows values computed in a hook, a pending test, or a test that can run only once" do
      expect(mutant("3 * 4", "3 / 4")).to be_killed_by("asserts the price")
      expect(mutant("5 + 2", "5 - 2")).to be_killed_by("asserts the fee")
      expect(mutant("9 - 1", "9 + 1")).to be_killed_by("asserts the stamp")
    end
  end

  hazard "generated_tests" do
    it "runs the tests that exist only under the mutant" do
      expect([mutant('"free"', '""'), mutant("= []", "= [nil]")]).to all(be_judged("Killed"))
    end
  end

  hazard "class_wrappers" do
    it "credits code that runs around a Minitest class" do
      expect(mutant("2 * 4", "2 / 4")).to be_killed_by("test_size")
      expect(mutant("3 - 3", "3 + 3")).to be_judged("Killed")
    end

    it "counts teardown and inherited tests" do
      expect(mutant("5 - 5", "5 + 5")).to be_killed_by("test_width")
      expect(mutant("7 + 7", "7 - 7")).to be_killed_by("InheritingTest")
    end
  end

  hazard "shared_objects" do
    it "kills a mutant whose effect outlives the test in an object, or through its caller" do
      expect(mutant("@verbose = false", "@verbose = true")).to be_killed_by("later finds the object reset")
      expect(mutant("lowest = 0", "lowest = 1")).to be_killed_by("later finds the level reset")
    end
  end

  hazard "load_time" do
    it "kills a constant through the test that reads it from another file" do
      expect(mutant("10 + 5", "10 - 5")).to be_killed_by("test_room")
      expect(mutant("10 + 5", "10 - 5").edit).to be_load_time
    end

    it "judges methods and macros that ran while loading" do
      expect(mutant("number * 2", "number / 2")).to be_killed_by("test_bulk")
      expect(mutant("60 + 6", "60 - 6")).to be_killed_by("test_weight")
    end

    it("kills a mutant that breaks loading") { expect(mutant("100 / 4", "100 / 0")).to be_judged("Killed") }
    it("lets an unread constant survive") { expect(mutant("8 - 3", "8 + 3")).to be_judged("Survived") }
    it("lets a mutant that only removes tests survive") { expect(mutant("t(2)", "t(0)")).to be_judged("Survived") }
  end

  hazard "hooks" do
    it "credits hooks, factories and group bodies to the tests that depend on them" do
      expect(mutant("3 * 4", "3 / 4")).to be_killed_by("counts the shelves")
      expect(mutant("40 + 2", "40 - 2")).to be_killed_by("has the opening stock")
      expect(mutant("9 - 2", "9 + 2")).to be_killed_by("builds an item")
      expect(mutant("20 + 1", "20 - 1")).to be_killed_by("has wide labels")
    end

    it "kills a mutant that fails only an after hook" do
      expect(mutant("6 - 6", "6 + 6")).to be_judged("Killed")
      expect(mutant("5 - 5", "5 + 5")).to be_judged("Killed")
    end

    it("kills a mutant that reaches exit 0") { expect(mutant("code ==", "code !=")).to be_judged("Killed") }
  end

  hazard "leaked_state" do
    it "kills a broken reset through a later test that never reaches it" do
      expect(mutant("$quiet = false", "$quiet = true")).to be_killed_by("later finds the global reset")
      expect(mutant("depth = 0", "depth = 1")).to be_killed_by("later finds the attribute reset")
      expect(mutant('= ""', '= "mutagen"')).to be_killed_by("later finds the environment reset")
      expect(mutant("pop(1)", "pop(0)")).to be_killed_by("later finds the stack empty")
    end
  end
end
