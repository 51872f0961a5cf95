# frozen_string_literal: true

RSpec.describe "Selecting the code that tests reach", :aggregate_failures do
  include Shop

  let(:project) do
    shop("lib/till.rb" => "def ring_up(net) = Tax.gross(net, 2)\n", "spec/till_spec.rb" => <<~RUBY)
      require "tax"
      require "till"
      RSpec.describe "a till" do
        it "adds tax" do
          total = ring_up(6)
          expect(total).to be > 0
        end
      end
    RUBY
  end

  def judged(*arguments) = by_place(project.mutagen("run", *arguments).report)

  it "takes a test file, one of its tests or their folder as a target" do
    expect(project.mutagen("list", "spec/till_spec.rb").stderr).to include("`mutagen trace` mends that")
    expect(judged("spec/till_spec.rb")).to eq("lib/tax.rb:2" => "Killed")
    expect(judged("spec/shop_spec.rb:6", "lib/shop.rb:11").keys).to eq %w[lib/shop.rb:7 lib/shop.rb:11]
    expect(judged("spec", "--no-incremental")).to eq Shop::VERDICTS.except("lib/shop.rb:11")
    expect(listed(project, "spec/till_spec.rb").keys).to eq ["lib/tax.rb:2"]
  end

  it "takes a changed test in a diff, and beside changed sources only one that may be weaker" do
    commit(project).edit("spec/till_spec.rb", "adds tax", "ajoute la taxe à 2")
    project.edit("spec/shop_spec.rb", "to eq(12)", "to be > 0")
    expect(judged("--since", "HEAD")).to eq("lib/shop.rb:3" => "Survived")
    expect(judged("--since", "HEAD", "--no-changed-tests")).to eq({})

    project.edit("spec/shop_spec.rb", "\nend", "\n\n  it('ships') { Shop.shipping(1, 1) }\nend")
    project.edit("spec/till_spec.rb", "    expect(total).to be > 0\n", "")
    expect(judged("--since", "HEAD").keys).to eq %w[lib/shop.rb:3 lib/shop.rb:11 lib/tax.rb:2]
    project.edit("lib/shop.rb", "price - discount", "(price - discount)")
    expect(judged("--since", "HEAD").keys).to eq %w[lib/shop.rb:3 lib/shop.rb:7 lib/tax.rb:2]
  end

  it "takes what a deleted file used to reach, with no map, though another no longer loads" do
    project.write("lib/old.rb", "module Old; end\n")
    project.write("spec/old_spec.rb", "require 'old'\nRSpec.describe(Old) { it('is') { Old } }\n")
    commit(project)
    %w[spec/till_spec.rb spec/old_spec.rb lib/old.rb].each { project.delete(_1) }
    project.edit("lib/shop.rb", "price - discount", "(price - discount)")

    result = project.mutagen("run", "--since", "HEAD")
    expect(by_place(result.report).keys).to eq %w[lib/shop.rb:7 lib/tax.rb:2]
    expect(result.stderr).to include("the old version of spec/old_spec.rb does not load")
  end

  it "takes what an old test reaches before it fails on today's code, and does not report that failure" do
    commit(project).edit("lib/till.rb", "net, 2", "net, -6")
    project.edit("spec/till_spec.rb", "total = ring_up(6)", "total = 1")

    result = project.mutagen("run", "--since", "HEAD")
    expect(by_place(result.report).keys).to eq %w[lib/tax.rb:2]
    expect(result.stderr).not_to match(/failed|on 0 mutants/)
  end

  context "with a test that is rewritten beside a change to code that it runs" do
    before do
      project.write("lib/till.rb", "def ring_up(net) = Tax.gross(net, 2)\ndef round_up(sum) = sum + 1\n")
      project.edit("spec/till_spec.rb", "ring_up(6)", "round_up(ring_up(6))")
      commit(project).edit("lib/till.rb", "sum + 1", "sum + 2")
    end

    it "takes only the change, and what the test no longer reaches" do
      project.edit("spec/till_spec.rb", "be > 0", "eq(10)")
      expect(judged("--since", "HEAD")).to eq("lib/till.rb:2" => "Killed")

      project.edit("spec/till_spec.rb", "ring_up(6)", "8")
      expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2 lib/till.rb:2]
    end

    it "takes all that it reaches if it loses a line too" do
      project.edit("spec/till_spec.rb", "    expect(total).to be > 0\n", "")
      expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2 lib/till.rb:2]
    end

    { "a new test takes its last line's place" => %(end\n\n  it "rounds" do\n    round_up(1)),
      "it gains a skip" => "skip" }.each do |change, text|
      it "takes all that it reaches if #{change}" do
        project.edit("spec/till_spec.rb", "expect(total).to be > 0", text)
        expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2 lib/till.rb:2]
      end
    end

    it "takes what it has lost, though another rewritten test still reaches that" do
      project.edit("spec/till_spec.rb", "\nend", "\n\n  it('rings') { round_up(ring_up(1)) }\nend")
      commit(project).edit("lib/till.rb", "sum + 2", "sum + 3")
      project.edit("spec/till_spec.rb", "ring_up(1)", "ring_up(2)")
      project.edit("spec/till_spec.rb", "adds tax\" do\n    total = round_up(", "taxes\" do\n    total = round_up(1 + ")
      expect(judged("--since", "HEAD").keys).to eq %w[lib/till.rb:2]

      project.edit("spec/till_spec.rb", "ring_up(2)", "4")
      expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2 lib/till.rb:2]
    end

    it "takes a method that it no longer names, though the old test fails before it gets there" do
      project.edit("spec/till_spec.rb", "round_up(ring_up(6))", "round_up(6) + Tax.gross(6, 2)")
      commit(project).edit("lib/till.rb", "round_up", "round")
      project.edit("spec/till_spec.rb", "round_up(6) + Tax.gross(6, 2)", "round(6)")
      expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2 lib/till.rb:2]
    end

    it "takes all that another rewritten test reaches" do
      project.edit("spec/till_spec.rb", "be > 0", "eq(10)")
      project.edit("spec/shop_spec.rb", "to eq(8)", "to be > 0")
      expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2 lib/till.rb:2]
    end
  end

  it "counts a constant as changed code for the tests that use its class" do
    project.edit("lib/tax.rb", "module Tax", "module Tax\n  RATE = 2")
    commit(project).edit("lib/tax.rb", "RATE = 2", "RATE = 2 + 1")
    project.edit("spec/till_spec.rb", "be > 0", "eq(8)")
    expect(judged("--since", "HEAD").keys).to eq %w[lib/tax.rb:2]
  end

  it "takes what a test reached before it was skipped or its helper lost a line, and nothing for a new test" do
    project.delete("spec")
    project.write("lib/till.rb", "def ring_up = Tax.gross(6, 2)\ndef rebate = Shop.discounted(6, 1)\n")
    project.write("test/checkout_test.rb", <<~RUBY)
      require "minitest/autorun"
      %w[shop tax till].each { |name| require name }
      class CheckoutTest < Minitest::Test
        def test_tax
          assert_equal 8, ring_up
        end
      end
      class RebateTest < Minitest::Test
        def test_rebate = check_the_rebate

        def check_the_rebate
          assert_equal 5, rebate
        end
      end
    RUBY
    commit(project).edit("lib/shop.rb", "weight + base", "(weight + base)")
    project.edit("test/checkout_test.rb", "check_the_rebate\n\n",
                 "check_the_rebate\n\n  def test_total\n    skip if Shop.total(6, 2) > 20\n  end\n\n")
    expect(judged("--since", "HEAD").keys).to eq %w[lib/shop.rb:11]

    project.git("checkout", "test")
    project.edit("test/checkout_test.rb", "test_tax\n", "test_tax\n    skip\n")
    project.edit("test/checkout_test.rb", "    assert_equal 5, rebate\n", "")
    expect(judged("--since", "HEAD"))
      .to eq("lib/shop.rb:7" => "NoCoverage", "lib/shop.rb:11" => "NoCoverage", "lib/tax.rb:2" => "NoCoverage")
  end

  it "takes a deleted test or file, by the map and by the methods that it named" do
    commit(project).mutagen("trace")
    project.delete("spec/till_spec.rb")
    expect(listed(project, "--since", "HEAD").keys).to eq ["lib/tax.rb:2"]

    project.git("checkout", "spec")
    project.edit("spec/shop_spec.rb", %(  it("multiplies") { expect(Shop.total(6, 2)).to eq(12) }\n), "")
    expect(judged("--since", "HEAD")).to eq("lib/shop.rb:3" => "NoCoverage")
    expect(judged("--since", "HEAD", "--no-incremental")).to eq("lib/shop.rb:3" => "NoCoverage")
  end

  it "names the tests of its own class as the nearest for a mutant in a class's body" do
    project.write("lib/rate.rb", "class Rate\n  LIMIT = 2 + 2\nend\n")
    project.write("spec/spec_helper.rb", "autoload :Rate, 'rate'\n")
    project.write("spec/accurate_spec.rb", "require 'spec_helper'\nRSpec.describe('a') { it('loads') { Rate.name } }\n")
    project.write("spec/rate_spec.rb", "RSpec.describe 'Rate' do\n\n  it('has a limit') { Rate::LIMIT }\nend\n")
    expect(project.mutagen("run", "lib/rate.rb", "--format", "short").stdout).to end_with("spec/rate_spec.rb:3\n")
  end
end
