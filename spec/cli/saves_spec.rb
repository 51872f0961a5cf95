# frozen_string_literal: true

require "timeout"
require_relative "../../lib/mutagen"

RSpec.describe Mutagen::Watching::Saves do
  include Shop

  let(:project) { shop }
  let(:settings) { Mutagen::Settings.new }
  let(:saves) { described_class.new(Mutagen::Project.new(settings), settings) { false } }

  around { |example| Dir.chdir(project.root) { example.run } }

  # What starts the next round, if the file is written during this one.
  def saved_in_a_round(file, patience: 30)
    listed = Mutagen::Project.new(settings)
    saves.begin_round(listed, settings, listed.source_paths | listed.test_paths)
    project.write(file, "# written\n")
    eventually("the write to be heard") { saves.first_at }
    Timeout.timeout(patience) { saves.await }
  end

  context "when other files have started two rounds in a row" do
    before { %w[one.txt two.txt].each { saved_in_a_round(_1) } }

    it "starts no third for another, which a test's program may have written" do
      expect { saved_in_a_round("generated.rb", patience: 0.5) }.to raise_error(Timeout::Error)
    end

    %w[lib/fee.rb spec/fee_spec.rb].each do |file|
      it("starts a third for the new #{file}") { expect(saved_in_a_round(file)).to include(file) }
    end
  end
end
