# frozen_string_literal: true

RSpec.describe "Suites that reach beyond their own process", :aggregate_failures do
  def run(project, *flags, env: {}) = project.mutagen("run", "--jobs", 1, "--operator", "arithmetic", *flags, env: env)

  def calculator_with(spec)
    project_with("lib/calc.rb" => "module Calc\n  def self.double(n) = n * 2\nend\n", "spec/calc_spec.rb" => spec)
  end

  it "kills with any test that uses a long-lived spawned process" do
    result = run(calculator_with(<<~RUBY))
      RSpec.describe "server" do
        script = 'require "calc"; $stdout.sync = true; puts Calc.double($_.to_i) while gets'
        before(:context) { @server = IO.popen([RbConfig.ruby, "-Ilib", "-e", script], "r+") }
        after(:context) { @server.close }
        before { @server.puts 3 }
        it("answers") { expect(@server.gets).not_to be_nil }
        it("doubles") { expect(@server.gets.to_i).to eq 6 }
      end
    RUBY

    expect(result.verdicts.values).to eq ["Killed"]
  end

  it "judges a suite whose first hook starts a thread" do
    result = run(calculator_with(<<~RUBY))
      require "calc"
      JOBS = Queue.new
      RESULTS = Queue.new
      RSpec.configure { _1.before(:suite) { Thread.new { loop { RESULTS << Calc.double(JOBS.pop) } } } }
      RSpec.describe("worker") { it("doubles") { expect((JOBS << 3) && RESULTS.pop).to eq 6 } }
    RUBY

    expect(result.verdicts.values).to eq ["Killed"]
    expect(result.output).to include "fresh process"
  end

  it "leaves none of the tests' temporary files" do
    temporary = project_with({})
    result = run(calculator_with(<<~RUBY), env: { "TMPDIR" => temporary.root })
      require "calc"
      require "tempfile"
      RSpec.describe("calc") { it("doubles") { expect(Tempfile.new.write(Calc.double(5))).to eq 2 } }
    RUBY

    expect(result.verdicts.values).to eq ["Killed"]
    expect(Dir.children(temporary.root)).to be_empty
  end

  it "keeps a mutated version out of the lockfile when a test spawns Ruby" do
    project = fixture_project("bundled", "lib/parcel/version.rb" => <<~RUBY, "test/spawn_test.rb" => <<~TEST)
      module Parcel
        VERSION = (2 + 1).to_s
      end
    RUBY
      require "minitest/autorun"
      describe("a spawned Ruby") { it("starts") { assert system(RbConfig.ruby, "-e", "1") } }
    TEST
    project.run(RbConfig.ruby, "-rbundler/setup", "-e", "1")
    result = run(project, "lib/parcel/version.rb", "--tests", "test/spawn_test.rb")

    expect(result.verdicts.values).to eq ["Survived"]
    expect(project.read("Gemfile.lock")).to include "parcel (3)"
  end

  it "runs though Bundler would start the process again under the lockfile's version" do
    project = fixture_project("bundled")
    project.run(RbConfig.ruby, "-rbundler/setup", "-e", "1")
    # With these line ends RubyGems overlooks the version, and Bundler does not.
    project.write("Gemfile.lock", project.read("Gemfile.lock").sub(/BUNDLED WITH\s+\K.*/, "2.0.99").gsub("\n", "\r\n"))
    specification = Gem::Specification.new("bundler", "2.0.99").to_ruby
    gems = project_with("specifications/bundler-2.0.99.gemspec" => specification, "gems/bundler-2.0.99/lib/.keep" => "")
    result = project.mutagen("run", "--fail-under", 0, env: { "GEM_PATH" => [gems.root, *Gem.path].join(":") })

    expect(result).to exit_with(0)
    expect(result.verdicts.values).to include "Killed"
  end
end
