# frozen_string_literal: true

RSpec.describe "The edit shown is the program judged" do
  hazard "precedence" do
    it "keeps the shape of the expression around an operator" do
      expect(mutant("a || b || c", "(a || b) && c")).to be_killed_by("test_any")
      expect(mutant("d - e + f", "d + e + f")).to be_judged("Survived")
      expect(mutant("g / h * i", "g * h * i")).to be_judged("Survived")
      expect(mutant("y or z", "y and z")).to be_judged("Survived")
    end

    it "reads a minus sign as Ruby does" do
      expect(mutant("-2 ** 2", "-2 ** 0")).to be_judged("Survived")
      expect(mutant("same -1", "same 0")).to be_judged("Survived")
      expect(mutant("j-1", "j+1")).to be_killed_by("test_tight")
    end
  end

  hazard "literals" do
    it "judges strings in every form" do
      expect(mutant("?a", '""')).to be_killed_by("has a character")
      expect(mutant('"name"', '""')).to be_killed_by("has keys")
      expect(mutant('"invalid"', '""')).to be_killed_by("parses")
      expect(mutant("if wanted", "if false")).to be_killed_by("has a pair")
      expect(mutant("if wanted", "if true")).to be_judged("Survived")
    end
  end

  hazard "special_forms" do
    it "judges patterns, jumps as operands, flip-flops and do-while loops" do
      expect(mutant("second > 5", "second >= 5")).to be_judged("Survived")
      expect(mutant("value or return", "value and return")).to be_killed_by("test_return")
      expect(mutant("value && next", "value || next")).to be_killed_by("test_next")
      expect(mutant("if /needle/", "if true")).to be_killed_by("test_regexp")
      expect(mutant("number == 4", "number == 0")).to be_killed_by("test_flip_flop")
    end

    it "drops the locals and captures of a replaced condition, as the written edit does" do
      expect(mutant("text =~ /(\\d+)/", "true")).to be_killed_by("test_captured")
      expect(mutant("/(?<year>\\d{4})/ =~ text", "true")).to be_killed_by("test_named")
    end
  end

  hazard "encodings", name: "my prøject", env: { "LANG" => nil, "LC_ALL" => nil, "LC_CTYPE" => nil } do
    def start_of(verdict) = verdict.entry.dig("location", "start").values_at("line", "column")

    it "edits the right bytes" do
      sums = ["length + 10", "20 + 2", "30 + 3", "bytesize + 40", "bytesize + 50", "60 + 6"]

      expect(sums.map { |sum| mutant(sum, sum.tr("+", "-")) }).to all(be_judged("Killed"))
      expect(mutant('"é"', '""')).to be_judged("NoCoverage")
      expect(mutant('"café"', '""')).to be_killed_by("test_latin_word")
    end

    it "counts columns in UTF-16 units" do
      expect(start_of(mutant("length + 10", "length + 0"))).to eq [2, 38]
      expect(start_of(mutant("30 + 3", "30 + 0"))).to eq [1, 13]
      expect(start_of(mutant("bytesize + 50", "bytesize + 0"))).to eq [3, 35]
    end

    it "leaves what follows __END__ alone" do
      lines = result.report.dig("files", "lib/ending.rb", "mutants").map { _1.dig("location", "end", "line") }

      expect(lines.uniq).to eq [1]
    end
  end

  %w[precedence literals special_forms encodings].each do |fixture|
    it "makes only mutants that parse in #{fixture}, with every operator" do
      project = fixture_project(fixture)
      listing = project.mutagen("list", "--operator", "all", "--format", "json")
      edits = Oracle::Edit.listed_in(JSON.parse(listing.stdout))
      edits.each { |edit| project.write("mutants/#{edit.id}.rb", edit.apply(File.binread(project.path(edit.file)))) }
      check = 'Dir["mutants/*.rb"].each { |file| RubyVM::InstructionSequence.compile_file(file) }'

      expect(edits).not_to be_empty
      expect(project.run(RbConfig.ruby, "-e", check)).to exit_with(0)
    end
  end
end
