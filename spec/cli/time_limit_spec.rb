# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::Engine::TimeLimit do
  def seconds_for_tests(limit, spent) = described_class.new(limit, 100.0).seconds_for_tests(100.0 + spent)

  it "holds back a tenth of the limit, but 2 seconds at least and 30 at most" do
    expect([5.0, 90.0, 3600.0].map { |limit| seconds_for_tests(limit, 0) }).to eq [3, 81, 3570]
  end

  it "counts the time that has passed, and holds back as much again" do
    expect(seconds_for_tests(90.0, 4)).to eq 73
  end
end
