# frozen_string_literal: true

RSpec.describe "State that outlasts a test" do
  def leave_the_files_as_they_were
    satisfy { |project| (Dir.children(project.root) - %w[lib spec test]).grep_v(/mutagen/).empty? }
  end

  hazard "written_files" do
    it "gives each mutant the files that a plain run would find, and blames no test" do
      expect(mutant("File.write(path, :fragile)", "nil")).to be_killed_by("prints a label")
      expect(mutant("30 + 4", "30 - 4")).to be_killed_by("keeps the postage")
      expect(mutant("parcels * 2", "parcels / 2")).to be_killed_by("empties the depot")
      expect(result.report["mutagen"].values_at("setAside", "notices")).to eq [[], []]
      expect(project).to leave_the_files_as_they_were
    end
  end

  hazard "boot_files" do
    it "boots again without the first boot's files, and removes them at the end" do
      expect([mutant("10 + 1", "10 - 1").status, mutant("20 + 2", "20 - 2").status]).to eq %w[Killed Survived]
      expect(project).to leave_the_files_as_they_were
    end
  end

  hazard "scenarios" do
    it "follows an object from test to test, whatever its methods are called" do
      expect(mutant("    pages\n", "    \n")).to be_judged("Survived")
      expect(mutant("@takings += price", "nil")).to be_killed_by("then has takings")
      expect(mutant("@lit = false", "@lit = true")).to be_killed_by("is then dark")
    end
  end

  hazard "own_hooks" do
    it "keeps another load hook's options, and lets the suite's last hook kill" do
      expect(mutant("copy: true", "copy: false")).to be_killed_by("signs")
      expect(mutant("ENV.delete(:LANGUAGE_OF_LETTERS.name)", "nil").edit.reason).to include("left set")
    end
  end
end
