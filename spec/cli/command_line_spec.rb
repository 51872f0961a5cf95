# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::CLI do
  include InProcess
  include Shop

  let(:project) { shop }

  it "lists a command's own flags, and says what a target is only where one is taken" do
    expect(call(project, "list", "lib", "--help").stdout)
      .to start_with("Usage: mutagen list [TARGET...]\n").and include("FILE:LINE", "--diff")
    expect(call(project, "--help", "init").stdout)
      .to match(/\AUsage: mutagen init\n\n.+\n\n  --force +Replaces an existing file\n\z/)
  end

  it "lists the commands when it is given none" do
    expect(call(project)).to exit_with(0).and have_attributes(stdout: /^  run \[TARGET...\] +Judges.+\n  watch /)
  end

  it "leaves --help after -- to the command that exec runs" do
    expect(call(project, "exec", "--", "ls", "--help")).to be_refused_with("-- COMMAND")
  end

  it "refuses an argument that is not UTF-8" do
    expect(call(project, "list", "caf\xE9.rb".b)).to be_refused_with("is not UTF-8")
  end

  it "gives status 3 for a project without tests" do
    project.delete("spec")
    expect(call(project, "run")).to exit_with(3).and have_attributes(stderr: including("no test files"))
  end

  it "gives status 4 for a fault of its own, and the shell's status for a signal" do
    allow(Mutagen::Settings).to receive(:load).and_raise(KeyError, "oops")
    expect(call(project, "list")).to exit_with(4).and have_attributes(stderr: including("internal error", "oops"))
    allow(Mutagen::Settings).to receive(:load).and_raise(Interrupt)
    expect(call(project, "list")).to exit_with(130)
  end

  describe "init" do
    {
      { "spec/a_spec.rb" => "RSpec.describe" } => "test_runner: rspec",
      { "spec/a_spec.rb" => "require 'minitest/autorun'" } => "test_runner: minitest",
      { "test/a_test.rb" => "" } => "test_runner: minitest",
      {} => "# test_runner: rspec"
    }.each do |files, line|
      it "writes `#{line}` for #{files}" do
        project = project_with(files)
        expect(call(project, "init").stdout).to include("added .mutagen_cache.json* to .gitignore")
        expect(project.read(".mutagen.yml")).to include("\n#{line}\n", "  - app/**/*.rb\n  - lib/**/*.rb\n")
      end
    end

    it "adds the cache to .gitignore once, on a line of its own" do
      project = project_with(".gitignore" => "log\r\ntmp")
      2.times { call(project, "init", "--force") }
      expect(project.read(".gitignore")).to eq("log\r\ntmp\r\n.mutagen_cache.json*\r\n")
    end

    it "replaces a broken file under the name that it has, if forced" do
      project = project_with(".mutagen.yaml" => "[", "lib/a.rb" => "")
      expect(call(project, "init")).to be_refused_with(".mutagen.yaml already exists")
      expect(call(project, "init", "--force")).to exit_with(0)
      expect(project.read(".mutagen.yaml")).to include("include:\n  - lib/**/*.rb\n#")
    end
  end

  it "speaks up between the phases that show progress" do
    stub_const("#{Mutagen::CLI::Console}::LONGEST_SILENCE", 0.01)
    err = StringIO.new
    diff = StringIO.new
    allow(diff).to receive(:read) { eventually("a line") { err.string.include?("Still working") } && "" }
    console = Mutagen::CLI::Console.new(input: diff, out: StringIO.new, err: err)

    expect(Dir.chdir(project.root) { Mutagen::CLI.new(console).call(%w[list --in-diff -]) }).to eq 0
    expect(err.string).to match(/^Still working, \d+ s so far$/)
  end
end
