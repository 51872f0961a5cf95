# frozen_string_literal: true

RSpec.describe "Taking the suite from what the project itself runs", :aggregate_failures do
  include Postage

  def rakefile(settings) = "require 'rake/testtask'\nRake::TestTask.new { |t| #{settings} }\n"

  let(:two_folders) do
    { "test/rough_test.rb" => minitest("Rough", Postage::ROUGH),
      "parts/post/test/exact_test.rb" => minitest("Exact", Postage::EXACT) }
  end

  it "runs the files of the Rake task, and follows a change to it" do
    project = postage("Rakefile" => rakefile("t.pattern = '{test,parts/*/test}/*_test.rb'"), **two_folders)
    result = judge(project)
    expect(edge(result)).to be_killed_by("ExactTest")
    expect(result.stdout).not_to include "left out"

    project.write("Rakefile", rakefile("t.pattern = 'test/*_test.rb'"))
    result = judge(project)
    expect(edge(result)).to be_judged("Survived")
    expect(result.stdout).to include "left out: parts/post/test/exact_test.rb"
  end

  it "lets a second suite kill what the first has missed, in `verify` too, and goes on if that suite is broken" do
    project = postage("test/exact_test.rb" => minitest("Exact", Postage::EXACT), "spec/postage_spec.rb" => <<~RUBY)
      require "postage"
      RSpec.describe(Postage) { it("loads") { Postage.singleton_methods.each { Postage.send(_1, 1) } } }
    RUBY
    result = judge(project)
    expect(edge(result)).to be_killed_by("ExactTest")
    expect(result.stdout).not_to include "left out"
    expect(project.mutagen("verify", "--sample", 2)).to exit_with(0)

    project.write("test/exact_test.rb", "require 'long_gone'\n")
    result = judge(project)
    expect(edge(result)).to be_judged("Survived")
    expect(result.stdout).to include "The minitest tests were left out: the project did not boot"
    expect(project.mutagen("verify", "--sample", 1)).to exit_with(0)
  end

  it "leaves out a file that the task does, though it is named like a test" do
    project = postage("test/rough_test.rb" => minitest("Rough", Postage::ROUGH),
                      "test/test_live.rb" => minitest("Live", Postage::EXACT))
    expect(edge(judge(project))).to be_judged("Killed")

    project.write("Rakefile", rakefile("t.test_files = FileList['test/*_test.rb']"))
    result = judge(project)
    expect(edge(result)).to be_judged("Survived")
    expect(result.stdout).to include "left out: test/test_live.rb"
  end

  it "takes the task's preloads and load paths, under whichever name `test` reaches it" do
    settings = "t.name = :unit; t.libs << 'support'; t.ruby_opts << '-r prelude'; t.pattern = 'test/*_test.rb'"
    project = postage("Rakefile" => "#{rakefile(settings)}task test: :unit\n",
                      "support/prelude.rb" => "require 'minitest/autorun'\nrequire 'postage'\n",
                      "test/exact_test.rb" => minitest("Exact", Postage::EXACT, head: ""))

    expect(edge(judge(project))).to be_judged("Killed")
  end

  it "adds the task's files to the others when `test` has code of its own" do
    side_task = rakefile("t.name = :parts; t.pattern = 'parts/*/test/*_test.rb'")
    result = judge(postage("Rakefile" => "#{side_task}task(test: :parts) { sh 'bin/test' }\n", **two_folders))

    expect(edge(result)).to be_killed_by("ExactTest")
    expect(result.stdout).not_to include "left out"
  end

  it "loads the helpers that the task matches in its order, and leaves the lockfile alone" do
    project = postage("Rakefile" => rakefile("t.pattern = 'test/**/*.rb'"),
                      "Gemfile" => "gem 'minitest'\ngem 'rake'\n",
                      "test/a_prelude.rb" => "require 'minitest/autorun'\nrequire 'postage'\n",
                      "test/exact_test.rb" => minitest("Exact", "exact", head: ""),
                      "test/support/checks.rb" => "ExactTest.define_method(:exact) { #{Postage::EXACT} }\n")

    expect(edge(judge(project))).to be_judged("Killed")
    expect(project.exist?("Gemfile.lock")).to be false
  end

  it "keeps to RSpec for specs that the task lists" do
    task = rakefile("t.name = :spec; t.pattern = 'spec/*_spec.rb'")
    project = postage("Rakefile" => task, "spec/a_spec.rb" => <<~RUBY)
      require "rspec/autorun"
      require "postage"
      RSpec.describe(Postage) { it("is 1") { expect(Postage.for(20)).to eq 1 } }
    RUBY

    expect(edge(judge(project))).to be_judged("Killed")
  end

  it "keeps to Minitest beside one old Test::Unit file" do
    project = postage("test/exact_test.rb" => minitest("Exact", Postage::EXACT, head: "require 'postage'"),
                      "test/old_test.rb" => "require 'test/unit'\n")

    expect(edge(judge(project))).to be_judged("Killed")
  end

  it "goes by names, and says so, when the Rakefile does not load" do
    result = judge(postage("Rakefile" => "require 'absent'\n#{rakefile("")}", **two_folders))

    expect(edge(result)).to be_judged("Survived")
    expect(result.stdout).to include("The Rakefile did not load", "absent")
  end

  %w[test/internal test/models/dummy].each do |folder|
    it "runs the tests in #{folder}, which holds no app" do
      project = postage("#{folder}/exact_test.rb" => minitest("Exact", Postage::EXACT),
                        "test/rough_test.rb" => minitest("Rough", Postage::ROUGH))

      expect(edge(judge(project))).to be_judged("Killed")
    end
  end

  it "names features and loaded code that it leaves out, and `init` includes that code" do
    files = %w[components/scales/lib/scale.rb engines/desk/app/clerk.rb packs/stamps/lib/stamp.rb]
    requires = files.map { "require './#{_1}'\n" }.join
    project = postage(**files.each_with_index.to_h { |file, index| [file, "CENTS#{index} = 5\n"] },
                      "features/send.feature" => "Feature: Sending\n",
                      "test/rough_test.rb" => requires + minitest("Rough", "pass"))
    expect(judge(project).stdout.split.join(" "))
      .to include("left out: features/send.feature", "--test-command 'rake test && cucumber'",
                  "not mutated: components/scales/lib", "engines/desk/app", "packs/stamps/lib")

    project.mutagen("init")
    expect(project.mutagen("list").stdout).to include(*files)
  end

  it "runs in the bundle of a folder above" do
    gemspec = "Gem::Specification.new('rates', '1') { _1.author = _1.summary = 'Rates' }"
    project = project_with("Gemfile" => "gem 'minitest'\ngem 'rates', path: 'rates'\n",
                           "rates/rates.gemspec" => gemspec,
                           "rates/lib/rates.rb" => "", "web/lib/postage.rb" => Postage::SOURCE.values.first,
                           "web/test/exact_test.rb" => "require 'rates'\n#{minitest("Exact", Postage::EXACT)}")
    result = judge(project, "--format", "json", chdir: "web")

    expect(result).to exit_with(0)
    expect(Oracle::Edit.all_in(JSON.parse(result.stdout)).map(&:status)).to eq %w[Killed Killed]
  end

  describe "with Test::Unit" do
    let(:project) { postage("test/postage_test.rb" => <<~RUBY) }
      require "test/unit"
      require "postage"
      Test::Unit.at_start { $started = true }

      class PostageTest < Test::Unit::TestCase
        def self.startup = $open = true
        def self.shutdown = $open = false

        test("is omitted") { omit "not today" }
        sub_test_case "by weight" do
          data(letter: [5, 1], edge: [20, 1])
          test "costs" do |(grams, price)|
            assert($started && $open && @used.nil?)
            @used = assert_equal(price, Postage.for(grams))
          end
        end
      end
    RUBY

    [1, 2].each do |jobs|
      it "runs nested cases, data and hooks, with no flag, at #{jobs} job(s)" do
        result = project.mutagen("run", "--jobs", jobs)

        expect(edge(result)).to be_killed_by("costs[edge]")
        expect(edge(result).edit.reason).to include("<1> expected", "test/postage_test.rb:14")
        expect(Oracle.new(project.root).disagreements(result.report)).to eq []
      end
    end

    it "refuses a suite that fails" do
      project.edit("test/postage_test.rb", 'omit "not today"', 'raise "not today"')

      expect(judge(project)).to exit_with(3)
    end
  end
end
