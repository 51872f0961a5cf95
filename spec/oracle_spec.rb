# frozen_string_literal: true

require "stringio"
require_relative "support/oracle/cli"

RSpec.describe Oracle do
  def mutant(status, line, columns, replacement, **extra)
    { "id" => "#{line}-#{replacement}", "status" => status, "replacement" => replacement,
      "location" => { "start" => { "line" => line, "column" => columns.first },
                      "end" => { "line" => line, "column" => columns.last } }, **extra.transform_keys(&:to_s) }
  end

  def report(source, *mutants) = { "files" => { "lib/sum.rb" => { "source" => source, "mutants" => mutants } } }

  def outcomes(project, *mutants, **options)
    checks = described_class.new(project.root, **options).check(Oracle::Edit.all_in(report(source, *mutants)))
    checks.map { |check| check.outcome.kind }
  end

  let(:source) { "def sum(a, b) = a + b\nnil\n" }
  let(:minitest) { project_with("lib/sum.rb" => source, "test/sum_test.rb" => <<~RUBY) }
    require "minitest/autorun"
    require "sum"
    describe("sum") { it("adds") { assert_equal 4, sum(2, 2) } }
  RUBY
  let(:rspec) { project_with("lib/sum.rb" => source, "spec/sum_spec.rb" => <<~RUBY) }
    require "sum"
    RSpec.describe("sum") { it("adds") { expect(sum(2, 2)).to eq 4 } }
  RUBY

  %i[minitest rspec].each do |framework|
    it "tells green from red under #{framework}, and takes an early exit 0 for red" do
      edits = [mutant("Survived", 1, 19..20, "*"), mutant("Killed", 1, 19..20, "-"),
               mutant("Killed", 1, 17..22, "exit(0)"), mutant("Killed", 1, 17..22, "exit!(0)"),
               mutant("Killed", 2, 1..4, "exit(0)")]

      expect(outcomes(public_send(framework), *edits, jobs: 2)).to eq %i[green red red red red]
    end
  end

  it "stops an endless suite" do
    expect(outcomes(rspec, mutant("Timeout", 2, 1..4, "sleep"), timeout: 0.5)).to eq [:endless]
  end

  it "limits memory" do
    hog = mutant("Timeout", 2, 1..4, '"x" * 1_500_000_000')

    expect(outcomes(rspec, hog, memory: 1024**3)).to eq [:red]
  end

  it "lists wrong verdicts and every RuntimeError, and skips mutants with no verdict" do
    verdicts = report(source, mutant("Killed", 1, 19..20, "*"), mutant("NoCoverage", 1, 19..20, "-"),
                      mutant("RuntimeError", 1, 19..20, "/"), mutant("Timeout", 1, 19..20, "%"),
                      mutant("Ignored", 1, 19..20, "&"))

    expect(described_class.new(rspec.root).disagreements(verdicts).map { _1.edit.id }).to eq %w[1-* 1-- 1-/]
    expect(rspec.read("lib/sum.rb")).to eq source
  end

  it "refuses a red suite" do
    rspec.edit("spec/sum_spec.rb", "eq 4", "eq 5")

    expect { outcomes(rspec, mutant("Killed", 1, 19..20, "-")) }.to raise_error(Oracle::Error, /not green/)
  end

  it "finds Minitest files named test_*.rb, and refuses a project with none" do
    project = project_with("lib/sum.rb" => source, "test/test_sum.rb" => minitest.read("test/sum_test.rb"))
    untested = project_with("lib/sum.rb" => source)

    expect(outcomes(project, mutant("Killed", 1, 19..20, "-"))).to eq [:red]
    expect { outcomes(untested, mutant("Killed", 1, 19..20, "-")) }.to raise_error(Oracle::Error, /no test files/)
  end

  it "refuses a report of other sources" do
    rspec.edit("lib/sum.rb", "nil", "1")

    expect { outcomes(rspec, mutant("Killed", 1, 19..20, "-")) }.to raise_error(Oracle::Error, /not the file/)
  end

  describe Oracle::Edit do
    def applied(source, bytes, mutant) = described_class.all_in(report(source, mutant)).first.apply(bytes)

    it "counts columns in UTF-16 units, a byte order mark included" do
      source = "\uFEFF'😀é' + 1\r\n"

      expect(applied(source, source.b, mutant("Killed", 1, 8..9, "-"))).to eq "\uFEFF'😀é' - 1\r\n".b
    end

    it "writes in the declared encoding" do
      source = "#!/bin/ruby\n# -*- coding: Shift_JIS -*-\n'表' + 'a'\n"

      expect(applied(source, source.encode("Shift_JIS").b, mutant("Killed", 3, 7..10, "'示'")))
        .to eq source.sub("'a'", "'示'").encode("Shift_JIS").b
    end
  end

  describe Oracle::Selection do
    let(:edits) do
      mutants = (1..40).map { mutant(_1 <= 5 ? "Survived" : "Killed", _1, 1..2, "x", static: _1 > 30) }
      Oracle::Edit.all_in(report(source, *mutants))
    end

    it "draws the same sample until the seed changes" do
      first, again, other = [1, 1, 2].map { |seed| described_class.new(sample: 10, seed: seed).from(edits) }

      expect(first).to eq(again).and have_attributes(size: 10)
      expect(first).not_to eq other
    end

    it "adds every survivor to a sample with a set share of load-time mutants" do
      chosen = described_class.new(survivors: true, sample: 10, load_time: 4).from(edits)

      expect(chosen.map { [_1.status, _1.load_time?] }.tally)
        .to eq(["Survived", false] => 5, ["Killed", false] => 6, ["Killed", true] => 4)
    end
  end

  describe OracleSample do
    include InProcess

    it "draws by ORACLE_SEED, and names it beside a contradicted verdict" do
      wrong = (1..9).map { mutant("Survived", 1, 17..22, "#{_1}0") }
      edits = Oracle::Edit.all_in(report(source, *wrong))
      oracle = Oracle.new(minitest.root, command: "grep -q 'a + b' lib/sum.rb")
      first, again, other = %w[7 7 8].map do |seed|
        with_environment("ORACLE_SEED" => seed) { described_class.contradicted(oracle, edits, sample: 2) }
      end

      expect(first).to all(start_with("With ORACLE_SEED=7: lib/sum.rb:1")).and have_attributes(size: 2)
      expect(again).to eq first
      expect(other.map { _1[/ 1-\d0 /] }).not_to eq(first.map { _1[/ 1-\d0 /] })
    end
  end

  describe Oracle::CLI do
    it "runs the given commands with each job's environment, and prints what differs" do
      verdicts = report(source, mutant("Killed", 1, 19..20, "*"), mutant("Killed", 1, 19..20, "-"))
      project = project_with("lib/sum.rb" => source, "mutagen-results/report.json" => JSON.generate(verdicts))
      out = StringIO.new
      argv = [project.root, "--jobs", "2", "--env", "DB=db{job}", "--setup", "touch db$ORACLE_JOB",
              "--command", "test -f $DB && ! grep -q 'a - b' lib/sum.rb"]

      expect(described_class.new(out: out, err: StringIO.new).run(argv)).to eq 1
      expect(out.string).to include('lib/sum.rb:1:19 1-* "+" -> "*"', "1 of 2 verdicts agree")
    end
  end
end
