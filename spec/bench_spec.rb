# frozen_string_literal: true

RSpec.describe "The benchmarks", :aggregate_failures, if: RUBY_PLATFORM.include?("linux") do
  def bench(script, *arguments)
    project_with({}).run(RbConfig.ruby, File.join(TempProject::CHECKOUT, "bench", script), *arguments)
  end

  def row(result, name) = result.stdout[/^\| #{name}.*/].to_s.split("|").map(&:strip).drop(2)

  it "sets Mutagen beside a peer, the plain suite and the floor" do
    result = bench("run", fixture_project("shop").root, "--rounds", "1", "--peer", "echo made 17 mutants",
                   "--mutants", 'made (\d+)', "--", "--operator", "arithmetic")

    expect(result).to exit_with(0)
    expect([row(result, "mutagen").first, row(result, "echo").first, row(result, "Killed").first]).to eq %w[4 17 2]
    expect(["The floor", "One plain run per mutant", "trace"].map { row(result, _1).first.to_f }).to all(be_positive)
  end

  it "times the suite plain, instrumented and traced" do
    result = bench("overhead", fixture_project("shop").root, "--rounds", "1")

    expect(result).to exit_with(0)
    expect(row(result, "Plain").values_at(1, 3)).to eq %w[1.00 1.00]
    expect(%w[Instrumented Tracing].map { row(result, _1).first.to_f }).to all(be_positive)
  end

  it "times a rerun after an edit, and leaves the project alone" do
    project = fixture_project("shop")
    project.edit("lib/shop.rb", "checked = 20 + 2", "checked\n    20 + 2\n  end")
    result = bench("rerun", project.root, "--methods", "1", "--", "--operator", "arithmetic")

    expect(result).to exit_with(0)
    expect(row(result, "lib/shop.rb")).to eq row(result, "Median after an edit")
    expect(row(result, "lib/shop.rb").first.to_f).to be_positive
    expect(project.exist?(".mutagen_cache.json")).to be false
  end

  it "grows a generated project tenfold" do
    result = bench("scale", "--files", "1", "--functions", "1", "--terms", "1", "--tests", "1")
    smaller, larger = result.stdout.scan(/(\d+) mutants, (\d+) tests/).map { |counts| counts.map(&:to_i) }

    expect(result).to exit_with(0)
    expect(larger).to eq(smaller.map { |count| count * 10 })
  end
end
