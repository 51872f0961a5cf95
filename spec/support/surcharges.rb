# frozen_string_literal: true

# A project with an edit of every kind that the cache tells apart. Each can be made and undone in any order, and leaves
# the suite green.
class Surcharges
  # A file, and a text in it before and after. Each of these turns one verdict over.
  TELLING = {
    "a method's body" => ["lib/fees.rb", "handling = 0", "handling = 5"],
    "a class-level block" => ["lib/fees.rb", "(:packing) { 0 }", "(:packing) { 5 }"],
    "a lambda" => ["lib/fees.rb", "-> { 0 }", "-> { 5 }"],
    "a template" => ["views/fee.erb", "0", "5"],
    "a new method that overrides" => ["lib/price.rb", "  def net", "  def duty = 5\n  def net"],
    "a new method that is sent" =>
      ["lib/fees.rb", "  def self.handling", "  def self.rush_fee = 5\n  def self.handling"],
    "a new method that is sent by a computed name" =>
      ["lib/fees.rb", "  def self.storage", "  def self.night_fee = 5\n  def self.storage"],
    "a removed method" => ["lib/tariff.rb", "< Tariff\n  def duty = 5\n", "< Tariff\n"],
    "a declaration's argument" => ["lib/price.rb", "levy 0", "levy 5"],
    "a new declaration" => ["lib/price.rb", "< Tariff\n", "< Tariff\n  include Insured\n"],
    "a constant" => ["lib/fees.rb", "TOLL = 0", "TOLL = 5"],
    "a constant that another is derived from" => ["lib/fees.rb", "FARE = 0", "FARE = 5"],
    "a constant that const_get reads" => ["lib/fees.rb", "ZONE = 0", "ZONE = 5"],
    "a test" => ["test/price_test.rb", "boxed(0)", "boxed(5)"],
    "a test's private helper" => ["test/tip_test.rb", "tip = 0", "tip = 5"],
    "an inherited test" => ["test/van_test.rb", "loaded(cargo * 0)", "loaded(cargo)"],
    "an included test" => ["test/van_test.rb", "stacked(cargo * 0)", "stacked(cargo)"],
    "a shared helper" => ["test/test_helper.rb", "service = 0", "service = 5"],
    "a data file" => ["test/fixtures/freight.txt", "0", "5"],
    "a data file whose content is memoized" => ["test/fixtures/storage.txt", "0", "5"],
    "an initializer" => ["config/initializers/fees.rb", "0", "5"]
  }.freeze

  # So does setting each of these.
  VARIABLES = { "a variable that a test reads" => "FUEL", "a variable that the boot reads" => "SEASON" }.freeze

  # No test can tell these.
  IDLE = {
    "a new method that nothing names" => ["lib/price.rb", "  def handled", "  def spare = 5\n  def handled"],
    "the README" => ["README.md", "# Surcharges", "# Fees"],
    "a log" => ["server.log", "Started", "Stopped"]
  }.freeze

  KINDS = [*TELLING.keys, *VARIABLES.keys, *IDLE.keys].freeze

  def initialize
    @project = TempProject.new("surcharges", { "server.log" => "Started\n" })
    @made = []
  end

  # Makes the edit, or undoes it. Says which.
  def toggle(kind)
    undo = @made.delete(kind)
    @made << kind unless undo
    file, *texts = TELLING[kind] || IDLE[kind]
    @project.edit(file, *(undo ? texts.reverse : texts)) if file
    "#{undo ? "undid" : "made"} #{kind}"
  end

  def run(*flags) = @project.mutagen("run", *flags, env: VARIABLES.slice(*@made).values.to_h { |name| [name, "5"] })
end
