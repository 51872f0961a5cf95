# frozen_string_literal: true

RSpec.describe "mutagen trace", :aggregate_failures do
  include Shop

  let(:project) { shop }

  it "stores a map and no verdict, and writes no report" do
    result = project.mutagen("trace", "--cache-path", "tmp/map.json")

    expect(result).to exit_with(0).and have_attributes(stdout: "The test map is in tmp/map.json.\n")
    expect(project.exist?("mutagen-results")).to be false
    run = project.mutagen("run", "--cache-path", "tmp/map.json")
    expect(by_place(run.report)).to eq Shop::VERDICTS
    expect(run.report.dig("mutagen", "reused")).to be <= 1 # The map alone may settle the uncovered mutant.
  end

  it "keeps the verdicts that the cache holds, whichever flags their run had" do
    project.mutagen("run", "--load-time", "all")
    expect(project.mutagen("trace")).to exit_with(0)

    expect(project.mutagen("run", "--load-time", "all").report["mutagen"]).to include("reused" => 4)
  end

  it "exits 3 on a red suite, or lists the failing test with --ignore-failing" do
    project.edit("spec/shop_spec.rb", "eq(12)", "eq(13)")

    expect(project.mutagen("trace")).to exit_with(3)
    expect(project.mutagen("trace", "--ignore-failing"))
      .to exit_with(0).and have_attributes(stdout: including("Set aside", "Shop multiplies"))
  end

  it "exits 130 on Ctrl-C" do
    project.edit("spec/shop_spec.rb", "expect(Tax", "File.write('../held', ''); sleep; expect(Tax")
    command = project.start("trace")
    eventually("a test to be held") { project.exist?("../held") || !command.running? }
    command.signal("INT") if command.running?

    expect(command.wait).to exit_with(130).and have_attributes(stdout: "")
  end
end
