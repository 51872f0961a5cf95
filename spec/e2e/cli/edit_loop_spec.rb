# frozen_string_literal: true

require "shellwords"
require "yaml"

RSpec.describe "The edit loop" do
  include Shop

  let(:project) { shop }

  it "judges again only what earlier runs missed, though another run came between" do
    expect(project.mutagen("run", "--survivors")).to be_refused_with("no earlier run")
    survivor = by_place(project.mutagen("run", "lib/shop.rb").report, "id").fetch("lib/shop.rb:7")
    project.mutagen("run", "lib/tax.rb")
    expect(project.mutagen("show", survivor).stdout).to start_with("Survived")
    expect(project.mutagen("show", survivor[0, 6]).stdout).to start_with("Survived")
    expect(project.mutagen("list", "--survivors", "lib/tax.rb").stdout).to include("missed.\nThat leaves no mutant")

    project.edit("spec/shop_spec.rb", "discounted(6, 0)", "discounted(7, 1)")
    expect(by_place(project.mutagen("run", "--survivors").report))
      .to eq("lib/shop.rb:7" => "Killed", "lib/shop.rb:11" => "NoCoverage")
    expect(listed(project, "--survivors").keys).to eq(["lib/shop.rb:11"])
  end

  it "merges shards of the survivors though each has killed some, and trusts no cache that it cannot read" do
    project.mutagen("run")
    project.edit("spec/shop_spec.rb", "Shop.discounted(6, 0)", "Shop.discounted(Shop.shipping(4, 3), 1)")
    [1, 2].each { |index| project.mutagen("run", "--survivors", "--shard", "#{index}/2") }
    expect(project.mutagen("merge", "mutagen-results").verdicts.values).to eq(%w[Killed Killed])

    project.delete("mutagen-results")
    project.write(".mutagen_cache.json", project.read(".mutagen_cache.json").chop.chop)
    expect(project.mutagen("run", "--survivors")).to be_refused_with("no earlier run")
  end

  it "gates on a count of missed mutants, which shards hand on to the merge" do
    result = project.mutagen("run", "--max-survivors", "2", "--format", "short")
    expect(result).to exit_with(0).and have_attributes(stderr: including("Passed: 2 mutants were missed"))
    expect(result.stdout.lines.map { _1[/\A\S+ [\w ]+:/] })
      .to eq(["lib/shop.rb:7:11: Survived:", "lib/shop.rb:11:12: Not covered:"])
    expect(project.mutagen("merge", "mutagen-results/report.json")).to exit_with(0)
    expect(project.mutagen("merge", "mutagen-results/report.json", "--max-survivors", "1")).to exit_with(1)
    expect(project.mutagen("run", "--max-survivors", "2", "--fail-under", "80")).to exit_with(1)
    project.edit(".mutagen.yml", "parallel", "fail_under: 80\nparallel")
    expect(project.mutagen("run", "--max-survivors", "2")).to exit_with(0)
    project.edit(".mutagen.yml", "parallel", "max_survivors: 2\nparallel")
    expect(project.mutagen("run")).to exit_with(1)
  end

  it "prints lines that the manual's problem matcher reads" do
    manual = File.read(File.join(TempProject::CHECKOUT, "docs/editors.md"), encoding: "UTF-8")
    pattern = JSON.parse(manual[/```json\n(.*?)```/m, 1]).dig("tasks", 0, "problemMatcher", "pattern", "regexp")
    expect(project.mutagen("run", "--format", "short").stdout.scan(Regexp.new(pattern)).map { _1.first(3) })
      .to eq([%w[lib/shop.rb 7 11], %w[lib/shop.rb 11 12]])
  end

  it "runs the example pipeline's job for a merge request, which fails and leaves its reports" do
    job = YAML.load_file(File.join(TempProject::CHECKOUT, "examples/gitlab/.gitlab-ci.yml")).fetch("mutagen")
    base = commit(project).git("rev-parse", "HEAD").chomp
    project.edit("lib/shop.rb", "price - discount", "(price - discount)")
    script = job["script"].join("\n").gsub("bundle exec mutagen", TempProject::MUTAGEN.shelljoin)
    expect(project.run("sh", "-ec", script, env: { "CI_MERGE_REQUEST_DIFF_BASE_SHA" => base })).to exit_with(1)

    issues, cases = job.dig("artifacts", "reports").values_at("codequality", "junit").map { project.read(_1) }
    expect(JSON.parse(issues).map { _1["location"] }).to eq([{ "path" => "lib/shop.rb", "lines" => { "begin" => 7 } }])
    expect(cases).to include('tests="1" failures="1"')
  end

  it "replaces its own renderings in every format" do
    project.mutagen("run")
    %w[short gitlab junit short].each do |format|
      expect(project.mutagen("report", "--format", format, "--output", "out.txt")).to exit_with(0)
    end
  end

  it "takes the changes since the default branch, and names those that it cannot examine" do
    project.write("lib/old.rb", "OLD = 1\n")
    commit(project).git("checkout", "-b", "topic")
    expect(project.mutagen("run", "--changed").stdout).to include("changed since main", "adds or alters no line")

    project.delete("lib/old.rb")
    project.write("views/shop.haml", "= total\n")
    project.edit("lib/shop.rb", "    weight + base\n", "")
    project.edit("lib/tax.rb", "module Tax", "module Tax # VAT")
    expect(project.mutagen("run", "--changed").stdout).to include(
      "not among the sources to mutate: `lib/old.rb`, `views/shop.haml`.", "nothing to mutate: `lib/tax.rb`.",
      "Only deleted, so not examined: `weight + base` at `lib/shop.rb:10`."
    )
    expect(project.mutagen("list", "--in-diff", "-", stdin: project.git("diff")).stdout)
      .to include("mutate: `lib/old.rb`.", "`weight + base` at `lib/shop.rb:10`.")
    project.write("spec/support/stubs.rb", "")
    project.edit("lib/shop.rb", "price - discount", "(price - discount)")
    expect(project.mutagen("list", "--changed").stdout).to include("mutate: `lib/old.rb`, `spec/support/stubs.rb`")
    project.edit("lib/shop.rb", "(price - discount)", "price - discount")
    project.edit("lib/shop.rb", "price * count", "# price * count")
    expect(project.mutagen("run", "--changed", "--format", "short").stderr).to include("examined: `price * count` at")
    expect(project.mutagen("list", "--changed", "--since", "main")).to be_refused_with("--since and --changed")
  end
end
