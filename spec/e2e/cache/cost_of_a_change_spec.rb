# frozen_string_literal: true

RSpec.describe "What a pull request costs, in tests executed as a share of the suite", :aggregate_failures do
  let(:constants) { ["DRAFT = true", "SIGNED = false", "TAXED = true"] }

  def judge(warehouse, *flags) = warehouse.cost_of("run", "--since", "main", *flags)

  def with_the_change(warehouse) = warehouse.tap(&:change).tap(&:add_unused_constants)

  # The lines on which a mutant was not killed.
  def missed(cost)
    lines = cost.result.report.dig("files", "lib/invoice.rb", "source").lines
    others = cost.result.mutants.reject { |mutant| mutant["status"] == "Killed" }
    expect(others.map { |mutant| mutant["status"] }).to all(match(/Survived|NoCoverage/))
    others.map { |mutant| lines[mutant.dig("location", "start", "line") - 1].strip }
  end

  def expect_the_verdicts(cost)
    expect(missed(cost)).to eq [*constants, "@price - paid"]
    expect(mutant("@price - paid", "@price + paid", cost.result)).to be_judged("Survived")
    expect(mutant("count * @price", "count / @price", cost.result)).to be_judged("Killed")
    expect(mutant("+ postage", "- postage", cost.result)).to be_killed_by("YardTest#test_13")
  end

  it "is at most 1.4 with no map" do
    cost = judge(with_the_change(Warehouse.unmapped))

    expect_the_verdicts(cost)
    expect(cost.suites).to be <= 1.4
  end

  it "is at most 0.1 with no map and no survivor, and the report says how much was left unrun" do
    warehouse = Warehouse.unmapped.tap(&:change)
    warehouse.add_assertion("assert_equal [5, 25], [unpaid.balance(2), unpaid.total(3, 4)]")
    cost = judge(warehouse)

    expect(cost.result.verdicts.values.uniq).to eq ["Killed"]
    expect(cost.suites).to be <= 0.1
    expect(cost.files.uniq.size).to be <= Warehouse::FILES / 10
    expect(cost.result.report.dig("mutagen", "notices"))
      .to include(match(/\b\d[\d,]+ (\w+ ){0,3}test/).and(match(/unrun|not (been )?(run|loaded)/)))
  end

  it "is at most 0.25 with the map, and 0.15 after one more assertion" do
    warehouse = with_the_change(Warehouse.mapped)
    first = judge(warehouse)
    warehouse.add_assertion("assert_equal 5, unpaid.balance(2)")
    second = judge(warehouse)

    expect_the_verdicts(first)
    expect(first.suites).to be <= 0.25
    expect(first.result.report.dig("mutagen", "notices"))
      .to include(/leave #{2001 - first.tests.uniq.size} of the suite's 2001 tests unrun/)
    expect(missed(second)).to eq constants
    expect(second.suites).to be <= 0.15
  end

  it "is at most 1.5 with the map and --load-time all" do
    cost = judge(with_the_change(Warehouse.mapped), "--load-time", "all")

    expect_the_verdicts(cost)
    expect(cost.suites).to be <= 1.5
  end

  it "is nothing for a second `mutagen trace`, and one file's tests after an edit to what only they run" do
    warehouse = Warehouse.mapped
    expect(warehouse.cost_of("trace").tests).to eq []

    warehouse.project.edit("lib/shelf7.rb", "27 - used", "-used + 27")
    expect(warehouse.cost_of("trace").tests.uniq).to match_array((1..20).map { |i| "Shelf7Test#test_#{i}" })
  end
end
