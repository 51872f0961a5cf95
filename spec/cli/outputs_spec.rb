# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe "Files that a command would replace" do
  include InProcess
  include Shop

  let(:project) { shop }

  {
    %w[run --output public/index.json] => ["public/index.html", "<h1>Welcome</h1>"],
    %w[run --output lib/age.rb] => ["lib/age.rb", "AGE = 18\n"],
    %w[run --output stryker.json] => ["stryker.json", '{"schemaVersion":"2","files":{}}'],
    %w[run --cache-path package.json] => ["package.json", '{"name":"shop"}'],
    %w[run --cache-path log/test] => ["log/test.log", "Started GET\n"],
    %w[trace --cache-path state.json] => ["state.json", '{"state":"open"}'],
    %w[list --output README.md] => ["README.md", "## Mutagen\n\nWe run it nightly.\n"],
    %w[list --output build.txt] => ["build.txt", "Failed: the build\n"]
  }.each do |arguments, (file, content)|
    it "keeps #{file} from `#{arguments.join(" ")}`" do
      project.write(file, content)

      expect(call(project, *arguments)).to be_refused_with("will not replace #{file}")
      expect(project.read(file)).to eq content
    end
  end

  it "keeps a file that a link in the results folder leads to" do
    project.write("mutagen-results/.gitignore", "*\n")
    File.symlink("../lib/shop.rb", project.path("mutagen-results/list.txt"))

    expect(call(project, "list", "--output", "mutagen-results/list.txt")).to be_refused_with("will not replace")
  end

  it "writes the report though a signal comes just after the last test" do
    allow_any_instance_of(Mutagen::Engine::Planner).to receive(:report).and_wrap_original do |report, *arguments|
      Process.kill("INT", Process.pid)
      report.call(*arguments)
    end

    expect(call(project, "run")).to exit_with(130)
    expect(by_place(JSON.parse(project.read("mutagen-results/report.json")))).to eq(Shop::VERDICTS)
  end

  it "replaces an empty file, and its own output in any format" do
    report = File.expand_path("../fixtures/released/0.1.0/report.json", __dir__)
    project.write("out", "")
    commands = [["list"], ["report", report]].product(%w[text json markdown github sarif html], %w[--color --no-color])

    [*commands, commands.first].each do |command, format, color|
      expect(call(project, *command, "--format", format, color, "--output", "out")).to exit_with(0)
    end
  end
end
