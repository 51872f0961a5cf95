# frozen_string_literal: true

RSpec.describe "Reusing verdicts", :aggregate_failures do
  let(:ledger) { Ledger.warm }
  let(:project) { ledger.project }
  let(:cache) { ".mutagen_cache.json" }

  def reused(result) = result.report.dig("mutagen", "reused")
  def judged(result) = result.verdicts.values.count { |status| status != "Ignored" }

  it "boots nothing for an unchanged project in another folder, and says what it reused" do
    before = JSON.parse(project.read("mutagen-results/report.json"))
    result = ledger.run

    expect(ledger).not_to be_booted
    expect(result.report.slice("files", "testFiles")).to eq before.slice("files", "testFiles")
    expect(reused(result)).to eq judged(result)
    expect(result.output).to match(/reused/i)
  end

  it "reuses most verdicts after an edit inside one method" do
    project.edit("lib/ledger.rb", "net - 7", "net - 3 - 4")
    result = ledger.run

    expect(reused(result)).to be_between(judged(result) / 2, judged(result) - 1)
  end

  it "keeps the other entries through a narrowed run" do
    ledger.run("lib/rates.rb")
    ledger.run

    expect(ledger).not_to be_booted
  end

  it "takes none of its own reports for a change" do
    { sarif: "sarif", markdown: "md", html: "html", json: "json" }.each do |format, ending|
      expect(project.mutagen("report", "--format", format, "--output", "mutagen.#{ending}")).to exit_with(0)
    end
    ledger.run

    expect(ledger).not_to be_booted
  end

  it "keeps equal expressions in one method apart" do
    result = ledger.run

    expect(mutant("[left * right,", "[left / right,", result)).to be_judged("Killed")
    expect(mutant(", left * right]", ", left / right]", result)).to be_judged("Survived")
    expect(result.verdicts.size).to eq result.mutants.size
  end

  it "neither reads nor writes the cache with --no-incremental" do
    project.edit("lib/ledger.rb", "net - 7", "net - 3 - 4")
    before = project.read(cache)

    expect(reused(ledger.run("--no-incremental"))).to eq 0
    expect(project.read(cache)).to eq before
  end

  it "keeps the cache at cache_path" do
    project.delete(cache)
    project.write(".mutagen.yml", "#{project.read(".mutagen.yml")}cache_path: build/mutagen/cache.json\n")
    2.times { ledger.run }

    expect(ledger).not_to be_booted
    expect([project.exist?("build/mutagen/cache.json"), project.exist?(cache)]).to eq [true, false]
  end

  {
    "torn" => ->(bytes) { bytes[0, bytes.size * 2 / 3] },
    "empty" => ->(_) { "" },
    "noise" => ->(_) { Random.new(1).bytes(4096) },
    "another program's JSON" => ->(_) { '{"version": 999, "entries": [1, 2]}' }
  }.each do |what, damage|
    it "gives the same verdicts when the file is #{what}, and mends it" do
      before = ledger.last_verdicts
      project.write(cache, damage.call(File.binread(project.path(cache))))

      expect(ledger.run.verdicts).to eq before
      expect(ledger.run.verdicts).to eq before
      expect(ledger).not_to be_booted
    end
  end
end
