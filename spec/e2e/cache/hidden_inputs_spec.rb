# frozen_string_literal: true

# Turning `>=` into `>` is noticed only by a test that weighs exactly 20 kilos.
RSpec.describe "The cache follows inputs that are easy to miss", :aggregate_failures do
  let(:project) do
    project_with(".mutagen.yml" => "mutators: [comparison]\nfail_under: 0\nparallel: 1\n",
                 "lib/parcel.rb" => "module Parcel\n  def self.heavy?(kilos) = kilos >= 20\nend\n")
  end
  let(:flags) { [] }
  let(:env) { {} }

  def write_test(kilos, setup = "")
    project.write("test/parcel_test.rb", <<~RUBY)
      require "minitest/autorun"
      require "json"
      require "parcel"

      class ParcelTest < Minitest::Test
        def test_heavy
          #{setup}
          assert Parcel.heavy?(#{kilos})
        end
      end
    RUBY
  end

  def write_spec(*examples)
    project.write("spec/parcel_spec.rb", "require 'parcel'\nRSpec.describe Parcel do\n#{examples.join("\n")}\nend\n")
  end

  def weighing(kilos, tags = "") = "it('weighs #{kilos}'#{tags}) { expect(Parcel.heavy?(#{kilos})).to be(true) }"

  def judge(*more) = project.mutagen("run", "lib/parcel.rb", *flags, *more, env: env)

  def expect_the_verdict_to_go(from:, to:)
    expect(mutant(">=", ">", judge)).to be_judged(from)
    yield
    cached = judge

    expect(mutant(">=", ">", cached)).to be_judged(to)
    expect(cached).to have_the_verdicts_of(judge("--no-incremental"))
  end

  def expect_a_survivor_after(&change) = expect_the_verdict_to_go(from: "Killed", to: "Survived", &change)
  def expect_a_kill_after(&change) = expect_the_verdict_to_go(from: "Survived", to: "Killed", &change)

  context "with a test command" do
    let(:flags) { %w[--test-command rspec] }

    it "follows a new example" do
      write_spec(weighing(35))
      expect_a_kill_after { write_spec(weighing(35), weighing(20)) }
    end

    it "follows an example that is emptied" do
      write_spec(weighing(35), weighing(20))
      expect_a_survivor_after { write_spec(weighing(35), "it('weighs 20') {}") }
    end
  end

  {
    "outside the project" => ["../samples/parcel.json", '{"kilos": 20}'],
    "under test/reports" => ["test/reports/parcel.json", '{"kilos": 20}'],
    "that starts as the cache's log does" => ["data/parcel.json", '{"state": "sent", "kilos": 20}']
  }.each do |where, (file, json)|
    it "follows data #{where}" do
      project.write(file, json)
      write_test("JSON.parse(File.read('#{file}'))['kilos']")
      expect_a_survivor_after { project.edit(file, "20", "35") }
    end
  end

  it "follows ~/.rspec" do
    env["HOME"] = project.path("../home")
    project.write("../home/.rspec", "--no-color\n")
    write_spec(weighing(35), weighing(20, ", :slow"))
    expect_a_survivor_after { project.write("../home/.rspec", "--tag ~slow\n") }
  end

  it "follows a variable that only .rspec reads" do
    project.write(".rspec", "<%= ENV.key?('CI') ? '' : '--tag ~slow' %>\n")
    write_spec(weighing(35), weighing(20, ", :slow"))
    expect_a_kill_after { env["CI"] = "1" }
  end

  it "follows a variable that only an executable reads" do
    project.write("exe/scales", "print ENV.key?('CI') ? 20 : 35\n")
    write_test("`\#{RbConfig.ruby} exe/scales`.to_i")
    expect_a_kill_after { env["CI"] = "1" }
  end

  {
    "runs as a script" => "`\#{RbConfig.ruby} lib/scales.rb`.to_i",
    "reads" => "File.read('lib/scales.rb')[/\\d+/].to_i",
    "evaluates" => "Object.new.instance_eval(File.read('lib/scales.rb'))"
  }.each do |how, kilos|
    it "follows a method in a source that a test #{how}" do
      project.write("lib/scales.rb", "def reading\n  20\nend\nreading.tap { |kilos| print kilos }\n")
      write_test(kilos)
      expect_a_survivor_after { project.edit("lib/scales.rb", "20", "35") }
    end
  end

  it "follows a test that another file's test calls with `super`" do
    write_test("kilos")
    project.edit("test/parcel_test.rb", "  def test_heavy", "  def kilos = 35\n  def test_heavy")
    project.write("test/crate_test.rb", <<~RUBY)
      require_relative "parcel_test"

      class CrateTest < ParcelTest
        def kilos = 20
        def test_heavy = super
      end
    RUBY
    expect_a_survivor_after { project.edit("test/parcel_test.rb", "(kilos)", "(kilos + 1)") }
  end

  it "follows the deletion of the only spec that requires a helper" do
    project.write("spec/scales.rb", "RSpec.configure { |config| config.before { @kilos = 20 } }\n")
    project.write("spec/depot_spec.rb", "require 'scales'\nRSpec.describe('a depot') { it('has scales') {} }\n")
    write_spec(weighing("@kilos || 35"))
    expect_a_survivor_after { project.delete("spec/depot_spec.rb") }
  end

  it "follows a Ruby file outside the project that only a mutant loads" do
    project.write("../shared/inspector.rb", "module Inspector\n  def self.heavy? = true\nend\n")
    project.edit("lib/parcel.rb", ">= 20", ">= 20 || Inspector.heavy?")
    write_test(20, "Object.autoload(:Inspector, File.expand_path('../shared/inspector.rb'))")
    expect_a_kill_after { project.edit("../shared/inspector.rb", "true", "false") }
  end

  it "does not take a git-ignored log that a test writes for an input" do
    project.write(".gitignore", "*.log\n")
    project.git("init")
    write_test(20, "File.write('weighings.log', \"\#{Process.pid}\\n\", mode: 'a')")
    first = judge

    expect(first.stderr).not_to include("warning")
    expect(judge.report["mutagen"]).to include("reused" => first.verdicts.size)
  end
end
