# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::Project::Inputs, :aggregate_failures do
  let(:folder) do
    project_with("lib/a.rb" => "A = ENV['INPUTS_MODE']", "spec/a_spec.rb" => "", "data/a.yml" => "a: 1",
                 "data/a.bin" => "\0", ".gitignore" => "*.out\n").tap { _1.git("init") }
  end
  let(:names) { %w[file:data/a.yml template:data/b.erb list:0:.//**/* env:INPUTS_MODE program] }

  def inputs(root = folder.root)
    described_class.new(Mutagen::Project.new(Mutagen::Settings.new({}), root: root), ["#{root}/report.txt"])
  end

  def changed_by
    before = inputs.digests_of(names)
    yield
    inputs.digests_of(names).reject { |name, digest| before[name] == digest }.keys
  end

  it "gives the same digests in a copy, and none for other kinds of name" do
    expect(inputs(folder.copy.root).digests_of([*names, "class:A"])).to eq inputs.digests_of(names)
  end

  it "changes only the digests that an edit bears on" do
    expect(changed_by { folder.write("data/a.yml", "a: 2") }).to eq names.values_at(0, 4)
    expect(changed_by { File.chmod(0o755, folder.path("data/a.yml")) }).to eq names.values_at(0, 4)
    expect(changed_by { folder.write("data/b.erb", "") }).to eq names.values_at(1, 2, 4)
    expect(changed_by { folder.write("run.out", "") }).to eq names.values_at(2)
    expect(changed_by { ENV["INPUTS_MODE"] = "" }).to eq names.values_at(3, 4)
    expect(changed_by { %w[lib/b/c.rb spec/b_spec.rb log/a report.txt].each { folder.write(_1, "") } }).to eq []
  ensure
    ENV.delete("INPUTS_MODE")
  end

  it "gives the text of text files" do
    expect(inputs.texts_of([*names, "file:data/a.bin", "file:data"])).to eq [["file:data/a.yml", "a: 1"]]
  end

  it "tells the run's own changes from someone else's" do
    run = inputs
    run.digests_of(%w[file:data/a.bin])
    sleep 0.02 # File times come from a coarse clock.
    %w[data/a.yml run.out notes.txt lib/a.rb].each { folder.write(_1, "new") }
    folder.delete("data/a.bin")
    used = %w[file:data/a.yml file:run.out file:notes.txt file:data/a.bin file:.gitignore file:data]

    expect(run.changed_since_start(used, %w[lib/a.rb spec/a_spec.rb], %w[notes.txt]))
      .to eq [%w[file:run.out file:notes.txt], %w[file:data/a.yml file:data/a.bin file:lib/a.rb]]
    expect(run.changed_since_start(%w[program], [], %w[notes.txt])).to eq [%w[file:notes.txt], %w[file:data/a.yml]]
  end
end
