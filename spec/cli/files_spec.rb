# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::Files do
  let(:project) { project_with("real.json" => "old") }

  it "writes through a symlink, and keeps it" do
    File.symlink("real.json", project.path("link.json"))
    described_class.write(project.path("link.json"), "new")
    expect([project.read("real.json"), File.readlink(project.path("link.json"))]).to eq(%w[new real.json])
  end

  it "writes into a named pipe, and keeps it" do
    File.mkfifo(pipe = project.path("pipe"))
    File.open(pipe, File::RDONLY | File::NONBLOCK) do |reader|
      described_class.check_writable(pipe)
      described_class.write(pipe, "new")
      expect([reader.read, File.ftype(pipe)]).to eq(%w[new fifo])
    end
  end

  it "leaves the old content, and nothing else, when a write fails" do
    allow(File).to receive(:rename).and_raise(Errno::ENOSPC)
    expect { described_class.write!(project.path("real.json"), "new") }
      .to raise_error(Mutagen::UsageError, /\Acannot write \S+real.json: No space left on device\z/)
    expect([project.read("real.json"), Dir.children(project.root)]).to eq(["old", ["real.json"]])
  end

  it "checks a place without changing what is there" do
    described_class.check_writable(project.path("real.json"))
    expect([project.read("real.json"), Dir.children(project.root)]).to eq(["old", ["real.json"]])
    ["real.json/report.json", "new/"].each do |path|
      expect { described_class.check_writable("#{project.root}/#{path}") }
        .to raise_error(Mutagen::UsageError, including("cannot write", path))
    end
  end
end
