# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe "selecting mutants" do
  include InProcess
  include Shop

  let(:project) { shop }
  let(:diff) { "--- lib/tax.rb\n+++ lib/tax.rb\n@@ -2 +2 @@\n-\n+  def self.gross(net, tax) = net + tax\n" }

  def places(*arguments, **options) = by_place(listing(project, *arguments, **options)).keys
  def run_of(*arguments, **options) = listing(project, *arguments, **options).dig("mutagen", "run")

  it "takes the whole of a file that is also named with lines" do
    expect(places("lib/shop.rb:7-13")).to eq(%w[lib/shop.rb:7 lib/shop.rb:11])
    expect(places("lib/shop.rb:13")).to be_empty
    expect(places("lib/shop.rb:3", "lib/shop.rb").size).to eq(3)
    expect(call(project, "list", "lib/shop.rb:0")).to be_refused_with("lines from 1")
  end

  it "takes a file whose name looks like lines" do
    project.write("lib/odd.rb:9", "a + b\n")
    expect(places("lib/odd.rb:9")).to eq(["lib/odd.rb:9:1"])
  end

  # `baseline` drops the entries that a run of the wider scopes lacks.
  {
    [] => ["project", []],
    %w[lib] => ["project", []],
    %w[lib/tax.rb] => ["files", []],
    %w[--operator body] => ["mutants", []],
    %w[lib/shop.rb:3 lib/shop.rb:7-9] => ["mutants", ["only the lines lib/shop.rb:3, lib/shop.rb:7-9"]],
    %w[--only Shop] => ["mutants", ["only subjects that match Shop"]],
    %w[--skip Shop --skip Tax] => ["mutants", ["no subjects that match Shop, Tax"]],
    %w[--in-diff -] => ["mutants", ["only lines changed by a diff"]]
  }.each do |arguments, recorded|
    it "records how far `list #{arguments.join(" ")}` looked" do
      expect(run_of(*arguments, stdin: diff).values_at("scope", "narrowed")).to eq(recorded)
    end
  end

  it "records what shards must agree on" do
    before = run_of
    project.write(".mutagen.yml", "tests: spec/shop_spec.rb\nminimum_timeout: 9\nskip_calls: b a\nscore: covered\n")
    project.edit("spec/shop_spec.rb", "12", "6 * 2")
    expect(run_of).to include(
      "narrowed" => ["only the tests in spec/shop_spec.rb"], "gate" => { "failUnder" => 80, "score" => "covered" },
      "settings" => include("minimum_timeout" => 9, "skip_calls" => %w[a b], "rails" => false,
                            "project" => satisfy { |digest| digest != before.dig("settings", "project") })
    )
  end

  it "records fixtures, and sources that are not targets" do
    digests = %w[README spec/fixtures/rates.txt lib/tax.rb].map do |file|
      project.write(file, "# 1")
      listing(project, "lib/shop.rb").dig("mutagen", "run", "settings", "project")
    end
    expect(digests.uniq).to eq digests
  end

  it "warns of a selection that is probably a mistake" do
    expect(call(project, "list", "--in-diff", "-").stderr).to include("warning: the diff is empty")
    expect(call(project, "list", "--in-diff", "-", stdin: diff).stderr).to be_empty
    expect(call(project, "list", "--only", "Shp").stderr).to include("warning: --only Shp matches no subject")
    expect(call(project, "list", "--in-diff", "-", "--since", "main")).to be_refused_with("give one")
  end

  it "takes a diff that was made in another folder, and names a broken one" do
    expect(places("--in-diff", "-", stdin: diff.gsub(" lib/", " /old/shop/lib/"))).to eq(["lib/tax.rb:2"])
    expect(call(project, "list", "--in-diff", "-", stdin: "text")).to be_refused_with("cannot use standard input")
  end

  it "passes a change that touches no source, but refuses a target that does not parse" do
    expect(call(project, "run", "--in-diff", "-", stdin: diff.gsub("lib/tax.rb", "README.md"))).to exit_with(0)
    project.write("lib/tax.rb", "def (")
    expect(call(project, "run", "lib/tax.rb")).to be_refused_with("no file could be parsed", "lib/tax.rb: syntax error")
  end

  it "warns when SimpleCov has left no results, but only if it is to judge" do
    project.write(".mutagen.yml", "coverage: simplecov\n")
    expect(call(project, "run", "--skip", ".").stderr).to include("found no coverage/.resultset.json")
    expect(call(project, "list").stderr).to be_empty
  end

  def changed_tests(stdin: "", **flags)
    settings = Mutagen::Settings.new(flags)
    console = Mutagen::CLI::Console.new(input: StringIO.new(stdin))
    selector = Mutagen::Project::Selector.new(Mutagen::Project.new(settings, root: project.root), settings, console)
    selector.tap { selector.select([]) }.changed_tests
  end

  it "finds the test files that a change adds or edits" do
    project.write("spec/old_spec.rb", "")
    commit(project).edit("spec/shop_spec.rb", "12", "6 * 2")
    %w[spec/new_spec.rb spec/helper.rb].each { |file| project.write(file, "# New.\n") }

    expect(changed_tests(since: "main")).to eq(%w[spec/new_spec.rb spec/shop_spec.rb])
    expect(changed_tests(in_diff: "-", stdin: project.git("diff"))).to eq(%w[spec/shop_spec.rb])
    expect(changed_tests).to eq([])
  end

  it "says that --since needs git" do
    expect(call(project, "list", "--since", "main", env: { "PATH" => project.root })).to be_refused_with("needs git")
  end

  it "suggests the remote's branch when there is no local one" do
    commit(project).git("update-ref", "refs/remotes/origin/trunk", "HEAD")
    expect(call(project, "list", "--since", "trunk")).to be_refused_with("Did you mean `origin/trunk`?")
    expect(call(project, "list", "--since", "other")).to be_refused_with("Check the name")
    project.edit("lib/tax.rb", "net + tax", "tax + net")
    expect(places("--since", "origin/trunk")).to eq(["lib/tax.rb:2"])
  end
end
