# frozen_string_literal: true

RSpec.describe "What tests could tell Mutagen by", :aggregate_failures do
  include Postage

  let(:minitest_version) { Gem::Specification.find_by_name("minitest").version }

  it "starts Minitest's plugins" do
    head = "require 'minitest/autorun'\nrequire 'postage'\nMinitest.load(:edge) if Minitest::VERSION.to_i > 5"
    project = postage("test/rough_test.rb" => minitest("Rough", Postage::ROUGH, head: head),
                      "test/minitest/edge_plugin.rb" => <<~RUBY)
                        def Minitest.plugin_edge_init(_options)
                          Minitest::Test.prepend(Module.new { def before_teardown = #{Postage::EXACT} })
                        end
                      RUBY

    expect(edge(judge(project))).to be_judged("Killed")
  end

  it "runs Minitest's benchmarks" do
    skip "Minitest 6.0.0 cannot run them either" if minitest_version == Gem::Version.new("6.0.0")
    project = postage("test/speed_test.rb" => <<~RUBY)
      require "minitest/autorun"
      require "minitest/benchmark"
      require "postage"
      class SpeedTest < Minitest::Benchmark
        def bench_it = assert_performance(proc { true }) { #{Postage::EXACT} }
      end
    RUBY

    expect(edge(judge(project))).to be_judged("Killed")
  end

  it "lets a plugin for Minitest 5 retry the tests of a parallel class" do
    skip "Minitest 6 has no run_one_method" if minitest_version.segments[0] > 5
    project = postage("test/shaky_test.rb" => <<~RUBY)
      #{minitest("Shaky", "$tried ? #{Postage::EXACT} : flunk")}
      ShakyTest.parallelize_me!
      Minitest.singleton_class.prepend(Module.new do
        def run_one_method(*) = [false, true].map { |again| ($tried = again; super) }.last
      end)
    RUBY

    expect(edge(judge(project))).to be_judged("Killed")
  end

  { "a context hook" => ["", "before(:context) { srand 7 }"], "a helper" => ["srand 7", ""] }.each do |who, (top, hook)|
    it "keeps the random seed that #{who} chose" do
      project = postage("spec/draw_spec.rb" => <<~RUBY)
        require "postage"
        #{top}
        RSpec.describe "a draw" do
          #{hook}
          it("is known") { expect([rand(1000), Postage.for(20)]).to eq [Random.new(7).rand(1000), 1] }
        end
      RUBY

      expect(edge(judge(project))).to be_judged("Killed")
    end
  end

  it "allocates no object in its probes" do
    project = postage("test/lean_test.rb" => minitest("Lean", <<~RUBY.chomp))
      assert_equal(0, (5..7).map do |grams|
        before = GC.stat(:total_allocated_objects)
        Postage.for(grams)
        GC.stat(:total_allocated_objects) - before
      end.last)
    RUBY

    expect(judge(project).verdicts.values).to eq %w[Survived Survived]
  end

  {
    "runs an example whose name is not UTF-8" => ['it("odd \\xff") { expect(sum).to eq 3 }', 0, "1 killed"],
    "names the limit that a slow test has passed" => ['it("crawls") { sleep 4 }', 3, "Raise boot_timeout"],
    "does not blame the suite for a test that fails only here" =>
      ['it("is wary") { raise if defined?(MutagenWorker) }', 3, "fail only under Mutagen"]
  }.each do |title, (example, status, words)|
    it title do
      project = project_with(".mutagen.yml" => ("boot_timeout: 3" if example.include?("sleep")).to_s,
                             "lib/sum.rb" => "def sum = 1 + 2\n",
                             "spec/sum_spec.rb" => "require 'sum'\nRSpec.describe('sum') { #{example} }\n")
      result = project.mutagen("run", "--jobs", Hazard::JOBS.last, "--operator", "arithmetic")

      expect(result).to exit_with(status).and have_attributes(output: including(words))
      expect(result.output).not_to include("Fix the suite")
    end
  end
end
