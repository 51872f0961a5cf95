# frozen_string_literal: true

# CACHE_SEED and CACHE_EDITS choose another or a longer series.
RSpec.describe "The cache under random edits to code, tests and data" do
  let(:seed) { Integer(ENV.fetch("CACHE_SEED", "1")) }
  let(:random) { Random.new(seed) }
  let(:ledger) { Ledger.warm }
  let(:project) { ledger.project }

  # Each is the files, a pattern in them, and what a match may become.
  let(:edits) do
    [
      ["lib/*.rb", /\b\d+\b/, %w[0 1 2 5 11]],
      ["lib/*.rb", /(?<= )[-+*](?= )/, %w[+ - *]],
      ["lib/*.rb", /(?<=\) = )net$/, ["net / 2", "net.abs"]],
      ["lib/*.rb", /^(?=  def )/, ["  # A comment that moves every later line.\n"]],
      ["lib/r*.rb", /(?<= = )\d+$/, %w[0 3 5]],
      ["test/*.rb", /\b\d+\b/, %w[1 3 20]],
      ["test/*_test.rb", /assert_equal\(\d+, /, ["refute_nil("]],
      ["test/*_test.rb", /^  def test_.*\n/, [""]],
      ["test/*_test.rb", /^(?=end)/, ["  def test_sale = assert_operator(Ledger.price(8, true), :>, 3)\n",
                                      "  def test_both = assert_equal(6, Ledger.twice(2, 3).last)\n"]],
      ["test/fixtures/*.yml", /\d+/, %w[0 4 9]],
      ["views/*.erb", /you.*/, ["you", "you for <%= doubled %>"]],
      ["config/locales/*.yml", /Hello[^"]*/, ["Hello", "Hello and %<others>d others"]]
    ]
  end

  def random_edit
    glob, pattern, replacements = edits.sample(random: random)
    file = Dir[glob, base: project.root].sort.sample(random: random)
    text = project.read(file)
    match = text.to_enum(:scan, pattern).map { Regexp.last_match }.sample(random: random)
    [file, text, match ? match.pre_match + replacements.sample(random: random) + match.post_match : text]
  end

  def edit_and_stay_green
    loop do
      file, before, after = random_edit
      next if before == after

      project.write(file, after)
      if ledger.green?
        return "#{file}: #{(before.lines - after.lines).inspect} to #{(after.lines - before.lines).inspect}"
      end

      project.write(file, before)
    end
  end

  it "always gives the verdicts of a run without it" do
    history = []
    runs = Array.new(Integer(ENV.fetch("CACHE_EDITS", "10"))) do
      history << edit_and_stay_green
      ledger.run.tap do |cached|
        matcher = have_the_verdicts_of(ledger.run("--no-incremental"))
        expect(cached).to matcher, -> { ["with seed #{seed}, after", *history, matcher.failure_message].join("\n") }
      end
    end

    expect(runs.sum { |run| run.report.dig("mutagen", "reused") }).to be_positive
    expect(runs.flat_map { |run| run.verdicts.to_a }.uniq.map(&:first).tally.values.max).to be > 1
  end
end

# By default each kind comes once. With more CACHE_EDITS, later rounds undo the edits and make them again.
RSpec.describe "The cache under edits of every kind, in a random order" do
  let(:seed) { Integer(ENV.fetch("CACHE_SEED", "1")) }
  let(:surcharges) { Surcharges.new }

  def kinds
    random = Random.new(seed)
    count = [Integer(ENV.fetch("CACHE_EDITS", "0")), Surcharges::KINDS.size].max
    Enumerator.produce { Surcharges::KINDS.shuffle(random: random) }.lazy.flat_map(&:itself).first(count)
  end

  def expect_fresh_verdicts(kind, before)
    cached = surcharges.run
    uncached = surcharges.run("--no-incremental")
    idle = Surcharges::IDLE.key?(kind)

    expect(cached).to have_the_verdicts_of(uncached)
    expect((uncached.verdicts.to_a - before.to_a).size).to eq(idle ? 0 : 1)
    expect(cached.report["mutagen"]).to include("reused" => before.size) if idle
    uncached.verdicts
  end

  it "always gives the verdicts of a run without it, and keeps them all through an edit that no test can tell" do
    history = []
    kinds.inject(surcharges.run.verdicts) do |before, kind|
      history << surcharges.toggle(kind)
      after = nil
      aggregate_failures("seed #{seed}: #{history.join("; ")}") { after = expect_fresh_verdicts(kind, before) }
      after
    end
  end
end
