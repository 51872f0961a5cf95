# frozen_string_literal: true

require_relative "../../lib/mutagen"

RSpec.describe Mutagen::CLI::Flags do
  def parse(line)
    command, *words = line.split
    described_class.new(Mutagen::CLI::Usage.of(command)).parse(words)
  end

  {
    "run a -j 2 b" => [{ jobs: 2 }, %w[a b]],
    "run -j3" => [{ jobs: 3 }, []],
    "run -j=3 --jobs auto" => [{ jobs: nil }, []],
    "run --only=a=b --only c --only c" => [{ only: %w[a=b c] }, []],
    "run --operator body,call --operator Range" => [{ operators: %w[body call range] }, []],
    "run --matrix --no-incremental --no-coverage" => [{ matrix: true, incremental: false, coverage: false }, []],
    "run --baseline old.json --no-baseline" => [{ baseline: nil }, []],
    "run --color --no-color" => [{ color: false }, []],
    "run --in-diff - -- --odd.rb" => [{ in_diff: "-" }, %w[--odd.rb]],
    "run --shard 4/4 --sample 100% --seed 0" => [{ shard: { index: 4, total: 4 }, sample: nil, seed: 0 }, []],
    "run --fail-under 100 --sample 0.5%" => [{ fail_under: 100, sample: { percent: 0.5 } }, []],
    "exec 1a -- ls --config x" => [{}, %w[1a -- ls --config x]]
  }.each do |line, parsed|
    it("reads `#{line}`") { expect(parse(line)).to eq(parsed) }
  end

  {
    "run --matrix=no" => "--matrix takes no value",
    "run --jobs" => "--jobs needs a value: N",
    "run --since --matrix" => "--since needs a value: REF",
    "run --jobs=" => "--jobs: expected one value",
    "run --parallel 2" => "Did you mean `--jobs`? See `mutagen help run`.",
    "run --shard 0/4" => "expected N/TOTAL",
    "run --shard 1" => "expected N/TOTAL",
    "run --shard 1/#{2**32}" => "expected N/TOTAL",
    "run --sample 0%" => "expected a share",
    "run --sample 101%" => "expected a share",
    "run --seed -1" => "expected a whole number",
    "run --seed #{2**64}" => "expected a whole number",
    "run --score xyz" => "Choose from: all, covered.",
    "--since=main" => "Did you mean `mutagen run --since=main`?"
  }.each do |line, message|
    it("refuses `#{line}`") { expect { parse(line) }.to raise_error(Mutagen::UsageError, including(message)) }
  end

  it "gives every flag's value to a setting" do
    expect(Mutagen::Settings::TABLE.keys).to include(*described_class::ALL.values.map(&:setting).uniq)
  end
end
