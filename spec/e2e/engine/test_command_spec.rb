# frozen_string_literal: true

require "shellwords"

RSpec.describe "Judging with --test-command", :aggregate_failures do
  let(:project) { project_with("lib/stock.rb" => <<~SOURCE, "checks/stock.rb" => <<~TEST) }
    module Stock
      LIMIT = 10 + 5
      def self.checked = 20 + 2
      def self.unchecked = 30 * 3
      def self.unused = 40 - 4
    end
  SOURCE
    require "test/unit"
    require_relative "../lib/stock"

    class StockTest < Test::Unit::TestCase
      def test_checked = assert_equal([15, 22], [Stock::LIMIT, Stock.checked])
      def test_unchecked = Stock.unchecked
    end
  TEST
  let(:ruby) { RbConfig.ruby.shellescape }

  def run_with(command) = project.mutagen("run", "--operator", "arithmetic", "--test-command", command)

  it "judges a Test::Unit suite as the oracle does" do
    command = "#{ruby} checks/stock.rb"
    result = run_with(command)

    expect(result.mutants.map { _1["status"] }).to eq %w[Killed Killed Survived NoCoverage]
    expect(Oracle.new(project.root, command: command).disagreements(result.report).map(&:to_s)).to eq []
  end

  it "refuses a command that fails unmutated, and shows its output" do
    result = run_with("#{ruby} -e 'abort [:no, :database].join(?_)'")

    expect(result).to exit_with(3)
    expect(result.stderr).to include "no_database"
    expect(result).not_to show_our_backtrace
  end

  it "refuses a command that does not exist" do
    result = run_with("no-such-runner")

    expect(result).to exit_with(3)
    expect(result.stderr).to include "no-such-runner"
  end

  it "lets nothing survive a command that never loads the file" do
    result = run_with("#{ruby} -e 0")

    expect(result).to exit_with(1, 3)
    expect(result.report ? result.verdicts.values : []).not_to include("Survived", "Killed")
    expect(result.output).to match(/load/i)
  end
end
