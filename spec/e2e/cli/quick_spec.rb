# frozen_string_literal: true

RSpec.describe "--quick", :aggregate_failures do
  include Shop

  let(:project) { shop }

  it "says so in the report" do
    expect(project.mutagen("run", "--quick").report.dig("mutagen", "notices")).to include(/quick/i)
  end

  it "keeps the cache, whether it is turned on or off" do
    project.mutagen("run")
    reused = [%w[--quick], []].map { |flags| project.mutagen("run", *flags).report.dig("mutagen", "reused") }

    expect(reused).to eq [4, 4]
  end

  it "does not merge with an exact shard" do
    project.mutagen("run", "--shard", "1/2")
    project.mutagen("run", "--shard", "2/2", "--quick")

    expect(project.mutagen("merge", "mutagen-results")).to be_refused_with("quick is true, not false")
  end

  it "gives a baseline only when asked to, and with a warning" do
    project.mutagen("run", "--quick")

    expect(project.mutagen("baseline").stderr).not_to include("was quick")
    expect(project.mutagen("baseline", "mutagen-results/report.json").stderr).to include("that run was quick")
  end
end
