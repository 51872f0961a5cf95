# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe "the commands that read saved reports" do
  include InProcess
  include Shop

  let(:project) { shop }
  let(:usual) { "mutagen-results/report.json" }
  let(:terminal) { StringIO.new.tap { |out| out.define_singleton_method(:tty?) { true } } }

  def save_shards(folder = "shards")
    [1, 2].each { |shard| save_report(project, "#{folder}/#{shard}/part.json", "--shard", "#{shard}/2") }
  end

  describe "report" do
    it "reads the newest report, whole or of a shard" do
      [1, 2].each { |shard| save_report(project, "mutagen-results/shard-#{shard}-of-2.json", "--shard", "#{shard}/2") }
      FileUtils.touch(project.path("mutagen-results/shard-2-of-2.json"), mtime: Time.now - 60)
      expect(call(project, "report").stdout).to include("Shard 1/2")
      save_report(project, usual)
      expect(call(project, "report")).to exit_with(0).and have_attributes(stdout: including("4 mutants"))
      FileUtils.touch(project.path(usual), mtime: Time.now - 30)
      expect(call(project, "report").stdout).to include("Shard 1/2")
      expect(call(project, "report", usual, usual)).to be_refused_with("expected one report")
    end

    it "refuses a huge file without reading it" do
      File.open(project.path("huge.json"), "w") { |file| file.truncate((1 << 30) + 1) }
      allow(Mutagen::Files).to receive(:read).and_raise("it was read")
      expect(call(project, "report", "huge.json")).to be_refused_with("huge.json is larger than 1024 MiB")
    end

    it "colours only a terminal that wants it, unless told" do
      save_report(project, usual)
      coloured = lambda do |*flags, out: terminal.tap { _1.string = +"" }, **env|
        call(project, "report", *flags, out: out, env: { "TERM" => "xterm", **env }).stdout.include?("\e[")
      end
      expect([coloured.call, coloured.call("--color", out: StringIO.new)]).to all(be(true))
      expect([coloured.call("--no-color"), coloured.call(out: StringIO.new), coloured.call("NO_COLOR" => "1"),
              coloured.call("TERM" => "dumb")]).to all(be(false))
    end

    it "writes plain text to --output, and prints nothing" do
      save_report(project, usual)
      expect(call(project, "report", "--output", "new/report.txt", out: terminal).stdout).to be_empty
      expect(project.read("new/report.txt")).to eq(call(project, "report").stdout)
    end

    it "adds to the step summary in GitHub's format only" do
      save_report(project, usual)
      project.write("summary.md", "Earlier\n")
      %w[text github].each { call(project, "report", "--format", _1, env: { "GITHUB_STEP_SUMMARY" => "summary.md" }) }
      expect(project.read("summary.md").scan(/Earlier|Mutation score/)).to eq(["Earlier", "Mutation score"])
      expect(call(project, "report", "--format", "github", env: { "GITHUB_STEP_SUMMARY" => "lib" }).stderr)
        .to include("cannot write the step summary to lib")
    end
  end

  describe "merge" do
    it "passes over other JSON and whole reports beside the shards" do
      save_shards
      save_report(project, "shards/report.json", "lib/tax.rb")
      project.write("shards/package.json", "{}")
      expect(call(project, "merge", "shards", "--output", "all.json")).to exit_with(1)
      expect(by_place(JSON.parse(project.read("all.json")))).to eq(Shop::VERDICTS)
      expect([project.exist?("all.html"), project.exist?("mutagen-results")]).to eq([true, false])
    end

    it "names a damaged shard, and a folder with none" do
      project.write("shards/shard-1-of-2.json", "")
      expect(call(project, "merge", "shards")).to be_refused_with("shard-1-of-2.json is not a Mutagen report")
      expect(call(project, "merge", "lib")).to be_refused_with("no report in lib")
      expect(call(project, "merge")).to be_refused_with("name the shards' reports")
    end

    it "refuses shards that loaded different hooks" do
      save_shards
      project.write(".mutagen.yml", "#{project.read(".mutagen.yml")}\nrequire: hooks.rb\n")
      save_report(project, "shards/2/part.json", "--shard", "2/2")
      expect(call(project, "merge", "shards")).to be_refused_with('require is "hooks.rb", not null')
    end

    it "joins a shard that does not record `require` with one that does not set it" do
      save_shards
      older = JSON.parse(project.read("shards/1/part.json"))
      older.dig("mutagen", "run", "settings").delete("require") { raise KeyError, "`require` was not recorded" }
      project.write("shards/1/part.json", JSON.generate(older))
      expect(call(project, "merge", "shards", "--output", "all.json")).to exit_with(1)
      expect(by_place(JSON.parse(project.read("all.json")))).to eq(Shop::VERDICTS)
    end

    it "takes the gate from the shards unless it is given one, or their minimum is 0" do
      { "sixty" => 60, "zero" => 0 }.each do |folder, minimum|
        project.write(".mutagen.yml", "mutators: arithmetic\nfail_under: #{minimum}\nscore: covered\n")
        save_shards(folder)
      end
      project.delete(".mutagen.yml")
      expect(call(project, "merge", "sixty").stdout).to include("covered code, 66.7%, meets the minimum of 60%")
      expect(call(project, "merge", "sixty", "--score", "all").stdout).to include("50.0%, is below the minimum of 60%")
      expect(call(project, "merge", "sixty", "--fail-under", "70")).to exit_with(1)
      expect(call(project, "merge", "zero").stdout).to include("the minimum of 80%")
    end

    it "annotates once under GitHub Actions, on the stream that no program parses" do
      save_shards
      annotations = lambda do |*flags, env: { "GITHUB_ACTIONS" => "true" }|
        result = call(project, "merge", "shards", *flags, env: env)
        [result.stdout, result.stderr].map { |text| text.scan(/^::warning /).size }
      end
      expect([annotations.call, annotations.call("--format", "github")]).to all(eq([2, 0]))
      expect(annotations.call("--format", "sarif")).to eq([0, 2])
      expect([annotations.call("--no-annotations"), annotations.call(env: {})]).to all(eq([0, 0]))
    end

    it "writes no step summary outside GitHub Actions" do
      save_shards
      expect(call(project, "merge", "shards", env: { "GITHUB_STEP_SUMMARY" => "summary.md" })).to exit_with(1)
      expect(project.exist?("summary.md")).to be(false)
    end

    it "gives status 2, and saves the report elsewhere, when --output fails only at the end" do
      save_shards
      allow(Mutagen::Files).to receive(:write).and_call_original
      allow(Mutagen::Files).to receive(:write).with("all.json", anything).and_raise(Errno::ENOSPC)
      result = call(project, "merge", "shards", "--output", "all.json", env: { "TMPDIR" => project.root })
      expect(result).to be_refused_with("cannot write all.json: No space left on device")
      expect(by_place(JSON.parse(File.read(result.stderr[/saved as (\S+)\./, 1])))).to eq(Shop::VERDICTS)
    end

    it "says why the gate failed when the format does not" do
      save_shards
      expect(call(project, "merge", "shards", "--format", "json").stderr).to include("Failed: the score")
      expect(call(project, "merge", "shards").stderr).not_to include("Failed")
    end
  end

  describe "baseline" do
    it "takes a named report, into a named file that merge then obeys" do
      save_report(project, "old.json")
      expect(call(project, "baseline", "old.json", "--baseline", "known.json").stdout).to include("2 added")
      expect(call(project, "baseline", "--report", "old.json", "--baseline", "known.json").stdout).to include("0 added")
      expect(call(project, "merge", "old.json", "--baseline", "known.json")).to exit_with(0)
      expect(call(project, "merge", "old.json")).to exit_with(1)
    end

    it "takes the last report, unless it is told what to judge" do
      save_report(project, usual)
      expect(call(project, "baseline", "--skip", ".").stdout).to include("accepts 0 survivors")
      expect(call(project, "baseline", "lib/shop.rb:1").stdout).to include("accepts 0 survivors")
      expect(call(project, "baseline")).to exit_with(0).and have_attributes(stdout: including("accepts 2 survivors"))
    end

    it "does not take a report of other sources" do
      save_report(project, usual)
      %w[lib/shop.rb lib/tax.rb].each { |file| project.write(file, "") }
      expect(call(project, "baseline").stdout).to include("accepts 0 survivors")
    end

    it "does not take a report of other tests" do
      save_report(project, usual)
      project.delete("spec")
      expect(call(project, "baseline").stderr).to include("test")
      expect(project.exist?(".mutagen-baseline.json")).to be false
    end

    it "says when the report is of only some mutants" do
      warnings = [[], %w[--sample 2], %w[lib/tax.rb]].map do |arguments|
        save_report(project, usual, *arguments)
        call(project, "baseline").stderr.include?("only some mutants")
      end
      expect(warnings).to eq [false, true, true]
    end

    it "refuses a damaged baseline before it looks for tests, and keeps it" do
      project.delete("spec")
      project.write(".mutagen-baseline.json", "<<<<<<< HEAD")
      %w[baseline run].each { |name| expect(call(project, name)).to be_refused_with("not a Mutagen baseline") }
      expect(project.read(".mutagen-baseline.json")).to eq("<<<<<<< HEAD")
    end
  end

  it "shows a mutant from a named report, or else from the code" do
    id = by_place(save_report(project, "old.json"), "id").fetch("lib/shop.rb:7")
    expect(call(project, "show", id[0, 6], "--report", "old.json").stdout).to start_with("Survived")
    expect(call(project, "show", id)).to exit_with(0).and have_attributes(stdout: start_with("Not judged"))
    expect(call(project, "show")).to be_refused_with("name a mutant")
  end

  it "has nothing to verify in a listing" do
    call(project, "list", "--format", "json", "--output", "listed.json")
    expect(call(project, "verify", "listed.json")).to exit_with(0).and have_attributes(stdout: /no verdicts/)
  end
end
