# frozen_string_literal: true

require_relative "../bench/lib/replay"
require_relative "../bench/lib/replay_table"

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

  it "times a saved test's kill under watch, beside a plain run of its file" do
    project = project_with(Shop::FILES)
    better = project_with("spec.rb" => project.read("spec/shop_spec.rb").sub("(6, 0)", "(7, 1)")).path("spec.rb")
    result = bench("watch", project.root, "--rounds", "1", "--test", "spec/shop_spec.rb", "--better", better,
                   "--plain", "#{RbConfig.ruby} -S rspec", "--", "lib/shop.rb")

    expect(result).to exit_with(0)
    expect(row(result, "To the kill").first.to_f).to be_between(0.01, row(result, "To the end").first.to_f)
    expect(row(result, "A plain run").last).to eq "1.00"
    expect(project.read("spec/shop_spec.rb")).to eq Shop::FILES["spec/shop_spec.rb"]
  end

  it "sets the time left that a run shows beside the time that was left" do
    project = project_with(Shop::FILES)
    project.edit("spec/shop_spec.rb", "  it(\"taxes\") {", "  it(\"taxes\") { sleep 0.5;")
    result = bench("estimate", project.root, "--", "lib/tax.rb")

    expect(result).to exit_with(0)
    expect(row(result, "50% of the time").first(3).map(&:to_f)).to all(be_positive)
    expect(project.exist?("mutagen-results")).to be false
  end

  it "grows a generated project tenfold" do
    result = bench("scale", "--files", "1", "--functions", "1", "--terms", "1", "--tests", "1")
    smaller, larger = result.stdout.scan(/(\d+) mutants, (\d+) tests/).map { |counts| counts.map(&:to_i) }

    expect(result).to exit_with(0)
    expect(larger).to eq(smaller.map { |count| count * 10 })
  end

  describe "a replay of commits" do
    let(:project) { project_with({}) }
    let(:commits) { [] }
    let(:notes) { project_with({ "loaded" => "" }) }

    def commit(files)
      files.each { |file, content| project.write(file, content) }
      project.git("add", "--all")
      project.git("commit", "--message", "Change #{files.keys.first}")
      project.git("rev-parse", "--short", "HEAD").chomp
    end

    def source(name, body) = { "lib/#{name}.rb" => "def #{name}(number)\n  #{body}\nend\n" }

    # It notes each time that it is loaded with a second assertion.
    def test_file(name, input, output)
      { "test/#{name}_test.rb" => <<~RUBY }
        require "minitest/autorun"
        require "local"
        require "#{name}"
        File.write("#{notes.path("loaded")}", "#{name} ", mode: "a") if File.readlines(__FILE__).grep(/^ *assert/).size > 1

        class #{name.capitalize}Test < Minitest::Test
          def test_#{name}
            assert_equal #{output}, #{name}(#{input})
          end
        end
      RUBY
    end

    before do
      project.git("init")
      commit(**source("double", "6"), **test_file("double", 3, 6), **source("half", "4"), **test_file("half", 8, 4))
      commits << commit(source("double", "number + number"))
      commit("README.md" => "No Ruby")
      commits << commit(**source("half", "(number / 2) + 0"), **test_file("double", 4, 8))
      project.write("lib/local.rb", "LOCAL = 1 + 1\n")
      project.write("lib/half.rb", "Not yet committed")
    end

    it "times each commit against its parent, and leaves the checkout alone" do
      before = [project.git("status", "--short"), project.git("reflog")]
      result = bench("replay", project.root, "--with-map", "0", "--assertion", "--", "--operator", "arithmetic")

      expect(result).to exit_with(0)
      # The last commit's altered test selects one of its three.
      expect(result.stdout.scan(/^\| (\h+) +\| (\d+)/)).to eq commits.zip(%w[1 3])
      expect([*commits, "Median"].flat_map { row(result, _1).values_at(3, 5).map(&:to_f) }).to all(be_positive)
      expect(notes.read("loaded").split.uniq).to eq %w[double]
      expect([project.git("status", "--short"), project.git("reflog")]).to eq before
      expect(project.read("lib/half.rb")).to eq "Not yet committed"
    end

    it "rolls the map forward, and gets the verdicts of a run without it" do
      result = bench("replay", project.root, "--assertion")

      expect(result).to exit_with(0)
      expect(commits.flat_map { row(result, _1)[1..5].map(&:to_f) }).to all(be_positive)
      expect(commits.map { row(result, _1)[6] }).to eq %w[equal equal]
    end

    it "can leave the rolling to the runs" do
      result = bench("replay", project.root, "--trace-once", "--without-map", "0")

      expect(result).to exit_with(0)
      expect(commits.map { row(result, _1)[1..3].map(&:empty?) }).to eq [[false, false, true], [true, false, true]]
    end

    it "takes the suite's time as given, and hands on Mutagen's flags" do
      result = bench("replay", project.root, "--with-map", "0", "--without-map", "1", "--suite", "false",
                     "--suite-seconds", "0.0001", "--", "--skip", "double")

      expect(result).to exit_with(0)
      expect(result.stdout.scan(/^\| (\h+) +\| (\d+)/)).to eq [[commits.first, "0"]]
      expect(row(result, commits.first)[3].to_f).to be > 100
    end

    it "refuses a linked work tree, whose HEAD a copy would move" do
      project.git("worktree", "add", "../linked")
      result = bench("replay", project.path("../linked"))

      expect(result).to exit_with(1)
      expect(result.stderr).to include "no .git folder of its own"
    end
  end

  describe "a replay's table" do
    let(:table) { Bench::ReplayTable.new(10.0) }

    def run(seconds, verdicts, kill_times = [])
      Bench::Replay::Run.new(cpu_seconds: seconds, verdicts: verdicts, kill_times: kill_times)
    end

    def cells(line) = line.split("|").map(&:strip)[1..-2]

    it "gives times in suites, and the time by which four fifths of the kills were known" do
      row = Bench::Replay::Row.new("abc", 1, run(2, { "a" => "Killed" }), run(30, { "a" => "Killed" }, [9, 1, 7, 3, 5]))

      expect(cells(table.line(row))).to eq ["abc", "1", "0.10", "0.20", "3.00", "0.70", "", "equal"]
    end

    it "names the verdicts that differ, and gives medians with and without the commits that had no mutant" do
      differing = Bench::Replay::Row.new("abc", nil, run(4, { "a" => "Killed" }), run(9, { "a" => "Survived" }))
      all, judged, _, difference = table.ending([differing, Bench::Replay::Row.new("def", nil, run(2, {}))]).lines

      expect(cells(table.line(differing)).last).to eq "1 differ"
      expect([all, judged].map { cells(_1)[3, 2] }).to eq [%w[0.30 0.90], %w[0.40 0.90]]
      expect(difference).to eq "abc a: Killed with the map, Survived without\n"
    end
  end
end
