# frozen_string_literal: true

RSpec.describe "The files that Mutagen 0.1.0 wrote", :aggregate_failures do
  def released(file) = File.expand_path("../fixtures/released/0.1.0/#{file}", __dir__)
  def saved(file) = Command::Result.new(report: JSON.parse(File.read(released(file))))
  def ids(result, *statuses) = result.verdicts.select { |_, status| statuses.include?(status) }.keys

  # Newer releases may add fields, but each old one must keep its value.
  def all_of(old)
    case old
    when Hash then old.empty? ? be_a(Hash) : include(old.transform_values { all_of(_1) })
    when Array then match(old.map { all_of(_1) })
    else eq(old)
    end
  end

  # The cache takes these variables for inputs, and they were not set when it was written.
  def run = project.mutagen("run", env: %w[SEED TZ DATABASE_URL].to_h { [_1, nil] })
  def reused(result) = result.report.dig("mutagen", "reused")

  let(:project) { fixture_project(released("project")) }
  let(:old) { saved("report.json") }
  let(:missed) { ids(old, "Survived", "NoCoverage") }

  describe "a report" do
    before { project.write("mutagen-results/report.json", File.read(released("report.json"))) }

    it "has every kind of verdict, and a load-time mutant" do
      expect(old.verdicts.values.tally)
        .to eq("Killed" => 11, "Timeout" => 2, "Survived" => 2, "NoCoverage" => 3, "Ignored" => 2)
      expect(old.mutants).to include(include("static" => true))
    end

    it "is read with every field" do
      expect(JSON.parse(project.mutagen("report", "--format", "json").stdout)).to all_of(old.report)
    end

    it "is rendered in every format" do
      %w[text markdown github sarif html].each do |format|
        expect(project.mutagen("report", "--format", format))
          .to exit_with(0).and have_attributes(stdout: include(*ids(old, "Survived")))
      end
    end

    it "shows a survivor with its inputs and its tests" do
      expect(project.mutagen("show", "9b4431c8162f").stdout)
        .to include("@weight > HEAVY_FROM", "(30, 20), (5, 20)", "Parcel is light at 5", "Parcel is heavy at 30")
    end

    it "gives the same baseline, with nothing judged again" do
      result = project.mutagen("baseline")

      expect(result).to exit_with(0)
      expect(result.stderr).not_to match(/Tracing|Judging/)
      expect(JSON.parse(project.read(".mutagen-baseline.json"))).to all_of(saved("baseline.json").report)
    end

    it "is verified" do
      expect(project.mutagen("verify")).to exit_with(0).and have_attributes(stdout: /Checked 18 verdicts.*all agree/)
    end
  end

  describe "shards" do
    it "merge to the report of one run, and fail its gate" do
      merged = project.mutagen("merge", released("shards"))
      shards = (1..3).map { saved("shards/shard-#{_1}-of-3.json") }

      expect(merged).to exit_with(1).and have_the_verdicts_of(old)
      expect(merged.mutants.sort_by { _1["id"] }).to all_of(shards.flat_map(&:mutants).sort_by { _1["id"] })
      expect(merged.report["testFiles"]).to all_of(old.report["testFiles"])
    end
  end

  describe "a baseline" do
    it "accepts its survivors in a new run, which then passes the gate" do
      project.write(".mutagen-baseline.json", File.read(released("baseline.json")))
      result = run

      expect(result).to exit_with(0).and have_the_verdicts_of(old)
      expect(result.mutants.select { _1.dig("mutagen", "accepted") }.map { _1["id"] }).to match_array(missed)
    end
  end

  describe "a cache" do
    it "gives every verdict, with its reason, tests and inputs" do
      ReleasedCache.new(released("cache.json")).install_in(project)
      result = run

      expect(reused(result)).to eq(18), result.stderr
      expect(result.report.slice("files", "testFiles")).to all_of(old.report.slice("files", "testFiles"))
    end

    it "still knows what each verdict depends on" do
      ReleasedCache.new(released("cache.json")).install_in(project)
      project.edit("spec/van_spec.rb", "fare(4, 0)).to eq 4", "fare(4, 1)).to eq 5")
      result = run

      expect(result.verdicts).to eq old.verdicts.merge("f6afa39e74ac" => "Killed")
      expect(reused(result)).to be_between(5, 17), result.stderr
    end

    it "gives the verdicts that a killed run left in its log" do
      ReleasedCache.new(released("killed-cache.json")).install_in(project)
      result = run

      expect(reused(result)).to eq(3 + 8), result.stderr
      expect(result).to have_the_verdicts_of(old)
    end
  end
end
