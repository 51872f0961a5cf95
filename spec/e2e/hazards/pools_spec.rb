# frozen_string_literal: true

RSpec.describe "Survivors that face a long list of tests together" do
  hazard "pools" do
    it "blames only the member that a test fails on" do
      expect(mutant("[:lamp] = true", "[:lamp] = false")).to be_killed_by("is lit")
      expect(mutant("[:fan] = true", "[:fan] = false")).to be_judged("Survived")
      expect(mutant("[:bell] = true", "[:bell] = false")).to be_judged("Survived")
    end

    it "does not let two members cancel out" do
      expect(mutant(":front, true", ":front, false")).to be_killed_by("is balanced")
      expect(mutant(":back, true", ":back, false")).to be_killed_by("is balanced")
      expect(mutant("[:left] = true", "[:left] = false")).to be_killed_by("is level")
      expect(mutant("[:right] = true", "[:right] = false")).to be_killed_by("is level")
    end
  end
end
