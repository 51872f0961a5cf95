# frozen_string_literal: true

RSpec.describe "mutagen run in a Minitest app with fixtures, SQLite and Bootsnap", :aggregate_failures do
  include RailsHelpers

  def status_of(result, file, line_text, replacement)
    source = result.report.dig("files", file, "source").lines
    result.mutants.find do |mutant|
      mutant["file"] == file && source[mutant.dig("location", "start", "line") - 1].include?(line_text) &&
        mutant["replacement"].strip.match?(replacement)
    end&.fetch("status")
  end

  it "needs no set-up, agrees with the plain suite, and leaves the app as it was" do
    project = RailsHelpers.fresh(RailsHelpers::BOOKSHOP)
    project.write("test/system/browse_test.rb", "raise 'needs a browser'")

    result = project.mutagen("run", "--jobs", 2, "--fail-under", 0, timeout: 900)

    expect(result).to exit_with(0)
    expect(result.output).to match(/system tests/i)
    expect(status_of(result, "app/models/order.rb", "SHIPPING = 499", /\A0\z/)).to eq("Killed")
    expect(status_of(result, "app/models/order.rb", "subtotal >= ", /\A(subtotal )?>(?!=)/)).to eq("Survived")
    expect(result.verdicts.values.uniq - %w[Killed Survived Ignored]).to be_empty
    expect(Dir.children(project.path("db")).grep_v(/-(wal|shm)\z/)).to contain_exactly("schema.rb", "test.sqlite3")

    cached = Dir[project.path("tmp/cache/bootsnap/compile-cache-iseq/*/*")]
    expect(cached).not_to be_empty
    expect(cached.select { |file| File.binread(file).include?("ARMED") }).to be_empty

    expect(contradicted(project, result, sample: 6, command: "PARALLEL_WORKERS=1 bin/rails test")).to be_empty
  end

  it "agrees with it on an in-memory database, with eager loading" do
    project = RailsHelpers.bookshop
    project.edit("config/database.yml", "db/test.sqlite3", '":memory:"')
    project.edit("config/environments/test.rb", 'ENV["CI"].present?',
                 "true\n  config.active_record.maintain_test_schema = false")
    project.edit("test/test_helper.rb", 'require "rails/test_help"', %(require "rails/test_help"\nload "db/schema.rb"))

    result = project.mutagen("run", "app/models/concerns", "app/models/order.rb:22", "--jobs", 2, "--fail-under", 0)

    expect(result).to exit_with(0)
    expect(contradicted(project, result, sample: 4, command: "PARALLEL_WORKERS=1 bin/rails test")).to be_empty
  end

  it "gives a Ruby that a test spawns the same database as the test, though database.yml numbers it by job" do
    project = RailsHelpers.bookshop
    project.edit("config/database.yml", "db/test.", 'db/test<%= ENV["TEST_ENV_NUMBER"]&.dup&.prepend("_") %>.')
    project.write("test/runner_test.rb", <<~RUBY)
      require "test_helper"

      class RunnerTest < ActiveSupport::TestCase
        self.use_transactional_tests = false

        test "orders from the command line" do
          system("bin/rails", "runner", "Book.find_by(title: 'Middlemarch').orders.create!(quantity: 4)")
          assert_equal 6, books(:middlemarch).stock
        end
      end
    RUBY

    result = project.mutagen("run", "app/models/order.rb:26", "--operator", "arithmetic",
                             "--tests", "test/runner_test.rb")

    expect(result.verdicts.values).to eq(["Killed"])
    expect(project.run("bin/rails", "runner", "-e", "test", "print Order.count").stdout).to eq("2")
    expect(Dir[project.path("db/test_*")]).to be_empty
  end

  it "stops with the reason, before any test, when the test database is the development one" do
    project = RailsHelpers.bookshop
    project.edit("config/database.yml", "db/test.sqlite3", "db/development.sqlite3")

    result = project.mutagen("run")

    expect(result).to exit_with(3)
    expect(result.stderr).to include("which is also the development database")
    expect(project.exist?("db/development.sqlite3")).to be(false)
  end
end
