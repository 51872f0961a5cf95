# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::CLI::Usage do
  let(:manual) { File.read(File.expand_path("../../docs/commands.md", __dir__)) }
  let(:flags) { Mutagen::CLI::Flags::ALL.keys }

  it "has every command and flag in the manual" do
    expect(manual).to include(*described_class::ALL.keys.map { |name| "`mutagen #{name}" })
    expect(manual.scan(/--[a-z][a-z-]+/).uniq - %w[--help --version]).to match_array(flags)
  end

  it "gives every flag to some command" do
    expect(described_class::ALL.values.flat_map(&:flags).uniq).to match_array(flags)
  end
end
