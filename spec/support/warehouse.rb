# frozen_string_literal: true

# A generated project of 2,000 tests, which take just over a minute in a plain run, and a pull request to it. The tests
# sleep, so they cost no CPU. Each execution of a test, and each loading of a test file, is logged outside the project.
class Warehouse
  FILES = 100
  TESTS_IN_A_FILE = 20
  TESTS = FILES * TESTS_IN_A_FILE
  JOBS = 6

  # `tests` and `files` are the names that were logged, as often as they were.
  Cost = Struct.new(:result, :tests, :files) do
    def suites = tests.size.fdiv(TESTS)
  end

  INVOICE = <<~RUBY
    class Invoice
      def initialize(price)
        @price = price
      end

      def total(count, postage)
        (@price * count) + postage
      end
    end
  RUBY

  HELPER = <<~'RUBY'
    require "minitest/autorun"
    Dir[File.expand_path("../lib/*.rb", __dir__)].sort.each { |file| require file }

    WORK_LOG = ENV.fetch("WORK_LOG")

    def log_work(line) = File.write(WORK_LOG, "#{line}\n", mode: "a")

    class WarehouseCase < Minitest::Test
      def setup
        log_work("test #{self.class}##{name}")
        sleep 0.031
      end

      def charge_for(price, count, postage) = Invoice.new(price).total(count, postage)
    end
  RUBY

  # A copy of the main branch that has no cache, or one with the map that `mutagen trace` made of it.
  def self.unmapped = new((@unmapped ||= generate).copy)
  def self.mapped = new((@mapped ||= unmapped.tap { |it| it.cost_of("trace") }).project.copy)

  def self.generate
    TempProject.new(nil, sources.merge(tests)).tap do |project|
      [%w[init --initial-branch main], %w[add --all], %w[commit --message Start]].each { |words| project.git(*words) }
    end
  end

  def self.shelves = (1..(FILES - 2))

  def self.sources
    shelves.to_h { |n| ["lib/shelf#{n}.rb", "class Shelf#{n}\n  def room(used) = #{n + 20} - used\nend\n"] }.merge(
      "lib/invoice.rb" => INVOICE, "README.md" => "# Warehouse\n", ".gitignore" => ".mutagen_cache.json*\n",
      ".mutagen.yml" => "parallel: #{JOBS}\nfail_under: 0\n"
    )
  end

  # Only one test of the yard, which names no class, charges postage.
  def self.tests
    files = shelves.map { |n| test_file("shelf#{n}") { |i| "assert_equal #{n + 20 - i}, Shelf#{n}.new.room(#{i})" } }
    files << test_file("invoice") { |i| "assert_equal #{7 * i}, Invoice.new(7).total(#{i}, 0)" }
    files << test_file("yard") { |i| i == 13 ? "assert_equal 25, charge_for(7, 3, 4)" : "assert_equal #{i}, #{i}.abs" }
    files.to_h.merge("test/test_helper.rb" => HELPER)
  end

  def self.test_file(name)
    tests = (1..TESTS_IN_A_FILE).map { |i| "  def test_#{i}\n    #{yield i}\n  end\n" }
    ["test/#{name}_test.rb", <<~RUBY]
      require "test_helper"

      class #{name.capitalize}Test < WarehouseCase
        log_work("file #{name}")

      #{tests.join("\n")}end
    RUBY
  end

  private_class_method :generate, :shelves, :sources, :tests, :test_file

  attr_reader :project

  def initialize(project)
    @project = project
  end

  # Edits a method, and adds a method, a test with a private helper, and a line of the README.
  def change
    project.edit("lib/invoice.rb", "(@price * count) + postage\n  end", <<~RUBY.chomp)
      (count * @price) + postage
        end

        def balance(paid)
          @price - paid
        end
    RUBY
    project.edit("test/invoice_test.rb", "  end\nend", <<~RUBY.chomp)
        end

        def test_balance
          assert_equal 7, unpaid.balance(0)
        end

        private

        def unpaid = Invoice.new(7)
      end
    RUBY
    project.write("README.md", "# Warehouse\nInvoices know their balance.\n")
  end

  def add_unused_constants
    constants = "  DRAFT = true\n  SIGNED = false\n  TAXED = true\n"
    project.edit("lib/invoice.rb", "  def initialize", "#{constants}\n  def initialize")
  end

  def add_assertion(code)
    project.edit("test/invoice_test.rb", "def test_balance\n", "def test_balance\n    #{code}\n")
  end

  def cost_of(*arguments)
    # One path for every copy, since the map takes a variable that the boot reads for an input.
    log = File.join(TempProject.base, "warehouse-work")
    File.write(log, "")
    result = project.mutagen(*arguments, env: { "WORK_LOG" => log }, timeout: 900)
    raise "mutagen #{arguments.join(" ")} gave #{result.inspect}" unless result.status.zero?

    Cost.new(result, *%w[test file].map { |kind| File.read(log).scan(/^#{kind} (.*)/).flatten })
  end
end
