# frozen_string_literal: true

RSpec.describe "the results of a run" do
  include Shop

  let(:project) { shop }

  it "writes both reports, keeps them out of git, and gates" do
    result = commit(project).mutagen("run", "--no-incremental")
    expect(result).to exit_with(1)
    expect(by_place(result.report)).to eq(Shop::VERDICTS)
    expect(project.read("mutagen-results/report.html")).to include("price - discount")
    expect(project.git("status", "--porcelain")).to be_empty
    expect(project.mutagen("report", "--format", "json").stdout).to eq(project.read("mutagen-results/report.json"))
  end

  it "annotates under GitHub Actions, and keeps standard output parseable" do
    env = { "GITHUB_ACTIONS" => "true", "GITHUB_STEP_SUMMARY" => project.path("../summary.md") }
    expect(project.mutagen("run", env: env).stdout).to match(%r{^::\w+ file=lib/shop.rb,line=7,})
    expect(project.read("../summary.md")).to include("lib/shop.rb")
    result = project.mutagen("run", "--format", "json", "--fail-under", "50%", env: env)
    expect(result).to exit_with(0)
    expect(by_place(JSON.parse(result.stdout))).to eq(Shop::VERDICTS)
  end

  it "shows a verdict that the cache has had since the report was written" do
    project.mutagen("run")
    id = listed(project, "--survivors").fetch("lib/shop.rb:7")
    project.edit("spec/shop_spec.rb", "(6, 0)", "(7, 1)")
    project.mutagen("run", "--output", "elsewhere.json")

    expect(project.mutagen("show", id).stdout).to match(/killed/i)
    expect(project.mutagen("show", id, "--report", "mutagen-results/report.json").stdout).to match(/survived/i)
  end

  it "shows a mutant before a run, after it, and judged again" do
    id = listed(project).fetch("lib/shop.rb:7")
    expect(project.mutagen("show", id).stdout).to include("price + discount")
    project.mutagen("run")
    expect(project.mutagen("show", id[0, 7]).stdout).to include("Shop discounts").and match(/survived/i)
    project.edit("spec/shop_spec.rb", "expect(Shop.discounted(6, 0))", "puts 'trying'; expect(Shop.discounted(7, 1))")
    expect(project.mutagen("show", id, "--rerun"))
      .to have_attributes(stdout: start_with("Killed"), stderr: including("trying").and(end_with("\n")))
  end

  it "reruns only a mutant's own tests, whatever the cache says, and keeps the other verdicts" do
    project.write("spec/far_spec.rb", "RSpec.describe('far') { it('prints') { puts 'far away' } }")
    project.edit("spec/shop_spec.rb", "expect(Shop.total", "puts 'trying'; expect(Shop.total")
    id = by_place(project.mutagen("run", "--load-time", "all").report, "id").fetch("lib/shop.rb:3")
    result = project.mutagen("show", id, "--rerun")
    expect(result).to have_attributes(stdout: start_with("Killed"), stderr: including("trying"))
    expect(result.stderr).not_to include("far away")
    expect(project.mutagen("run", "--load-time", "all").report.dig("mutagen", "reused")).to be >= 3
  end

  it "reruns a mutant against the tests that its run was given, unless others are named" do
    project.write("spec/more_spec.rb", project.read("spec/shop_spec.rb").sub("discounted(6, 0)", "discounted(7, 1)"))
    id = by_place(project.mutagen("run", "--tests", "spec/shop_spec.rb").report, "id").fetch("lib/shop.rb:7")
    expect(project.mutagen("show", id, "--rerun"))
      .to have_attributes(stdout: start_with("Survived"), stderr: including("only the tests in spec/shop_spec.rb"))
    expect(project.mutagen("show", id, "--rerun", "--tests", "spec").stdout).to start_with("Killed")
  end

  it "fails only on survivors that the baseline lacks, and keeps entries outside a narrowed run" do
    expect(project.mutagen("baseline").stdout).to include("accepts 2 survivors")
    expect(project.mutagen("run")).to exit_with(0)
    expect(project.mutagen("run", "--no-baseline")).to exit_with(1)
    project.edit("lib/tax.rb", "end", "  def self.net(gross, tax) = gross - tax\nend")
    expect(project.mutagen("run", "lib/tax.rb", "--fail-under", "0")).to exit_with(1)
    expect(project.mutagen("baseline").stdout).to include("accepts 3 survivors: 1 added, 0 removed")
  end

  it "merges shards without a checkout, and names one that is missing or from other tests" do
    [1, 2].each { |shard| project.mutagen("run", "--shard", "#{shard}/2", "--fail-under", "50") }
    shards = project.path("mutagen-results")
    expect(by_place(project_with({}).mutagen("merge", shards).report)).to eq(Shop::VERDICTS)
    expect(project.mutagen("merge", shards)).to exit_with(0)
    expect(project.mutagen("merge", shards, "--fail-under", "51")).to exit_with(1)
    expect(project.mutagen("merge", "#{shards}/shard-1-of-2.json")).to be_refused_with("shard 2/2")
    project.edit("spec/shop_spec.rb", "eq(12)", "be_positive")
    project.mutagen("run", "--shard", "2/2")
    expect(project.mutagen("merge", shards)).to be_refused_with("shard 2/2", "different code, tests or fixtures")
  end

  describe "with SimpleCov's results" do
    before do
      project.write(".mutagen.yml", "#{Shop::FILES[".mutagen.yml"]}coverage: simplecov\n")
      project.edit("spec/shop_spec.rb", "require", "require 'simplecov'\nSimpleCov.start\nrequire")
      project.run(RbConfig.ruby, "-rrspec/core", "-e", "RSpec::Core::Runner.run(ARGV)", "spec")
    end

    def reasons(result) = by_place(result.report, "statusReason")

    it "settles uncovered lines without judging them" do
      result = project.mutagen("run")
      expect(by_place(result.report)).to eq(Shop::VERDICTS)
      expect(reasons(result)["lib/shop.rb:11"]).to include("SimpleCov")
    end

    it "warns of data that is older than any of the code, and judges every mutant" do
      FileUtils.touch(project.path("lib/tax.rb"), mtime: Time.now + 60)
      result = project.mutagen("run", "lib/shop.rb")
      expect(result.stderr).to include("older than lib/tax.rb")
      expect(reasons(result)["lib/shop.rb:11"].to_s).not_to include("SimpleCov")
    end
  end

  describe "when it cannot write" do
    it "ends quietly on a closed pipe" do
      IO.pipe do |reader, writer|
        reader.close
        result = project.mutagen("list", out: writer)
        expect([result.status, result.stderr]).to eq([0, ""])
      end
    end

    it "saves the reports elsewhere and still prints" do
      project.write("mutagen-results", "in the way")
      result = project.mutagen("run", env: { "TMPDIR" => File.dirname(project.root) })
      expect(result).to exit_with(1)
      expect(result.stdout).to include("price + discount")
      expect(by_place(JSON.parse(File.read(result.stderr[/saved as (\S+\.json)/, 1])))).to eq(Shop::VERDICTS)
    end

    it "says that the disk is full", if: File.exist?("/dev/full") do
      expect(project.mutagen("list", out: "/dev/full")).to be_refused_with("No space left")
      File.symlink("/dev/full", project.path("full.json"))
      result = project.mutagen("run", "--output=full.json", env: { "TMPDIR" => File.dirname(project.root) })
      expect(result).to be_refused_with("cannot write full.json: No space left")
      expect(result.stdout).to include("price + discount")
    end
  end
end
