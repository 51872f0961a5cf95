# frozen_string_literal: true

require "securerandom"
require_relative "postgres_server"

# The two Rails apps, and ways to run them. Specs in spec/rails include it.
module RailsHelpers
  CHECKOUT = File.expand_path("../..", __dir__)
  BOOKSHOP = File.join(CHECKOUT, "examples/bookshop")
  LEDGER = File.join(CHECKOUT, "spec/fixtures/rails/ledger")
  DRIVER = File.join(CHECKOUT, "spec/fixtures/rails/driver.rb")
  LEFTOVERS = %w[Gemfile.lock log tmp db/*.sqlite3* mutagen-results .mutagen_cache.json*].freeze

  # A copy of an app as it is checked in: it has no databases yet.
  def self.fresh(app)
    TempProject.new(app).tap { |project| FileUtils.rm_rf(LEFTOVERS.flat_map { Dir[project.path(_1)] }) }
  end

  # A copy whose plain suite has run once, as in a developer's checkout.
  def self.bookshop
    @bookshop ||= fresh(BOOKSHOP).tap { succeed(_1.run("bin/rails", "test", env: { "PARALLEL_WORKERS" => "1" })) }
    @bookshop.copy
  end

  def self.ledger
    @ledger ||= fresh(LEDGER).tap do |project|
      environment = PostgresServer.instance.environment.merge("LEDGER_DATABASE" => "template_ledger_test")
      succeed(project.run("bin/rails", "db:create", "db:schema:load", env: environment.merge("RAILS_ENV" => "test")))
    end
    @ledger.copy
  end

  def self.succeed(result) = result.status.zero? ? result : raise(result.inspect)

  def postgres = PostgresServer.instance

  # Makes a test database for the ledger, and gives the environment that points the app at it.
  def ledger_environment(name, user: PostgresServer::CREATOR)
    postgres.query("CREATE DATABASE #{name} TEMPLATE template_ledger_test OWNER #{user}")
    tables = postgres.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'", database: name)
    postgres.query(tables.map { "ALTER TABLE #{_1} OWNER TO #{user}" }.join(";"), database: name)
    postgres.environment(user).merge("LEDGER_DATABASE" => name)
  end

  def scratch = @scratch ||= Dir.mktmpdir("scratch", TempProject.base)
  def token = @token ||= SecureRandom.hex(4)

  # Runs Ruby in the project with spec/fixtures/rails/driver.rb loaded, and gives its last value.
  def drive(project, steps, env: {})
    answer = File.join(scratch, "answer")
    env = { "CHECKOUT" => CHECKOUT, "SCRATCH" => scratch, "TOKEN" => token, "ANSWER" => answer }.merge(env)
    RailsHelpers.succeed(project.run(RbConfig.ruby, "-r", DRIVER, "-e", "answer do\n#{steps}\nend", env: env))
    Marshal.load(File.binread(answer)) # rubocop:disable Security/MarshalLoad
  end

  # The verdicts that the plain suite contradicts, among all of them or a seeded sample.
  def contradicted(project, result, sample:, **oracle_options)
    edits = Oracle::Edit.all_in(result.report)
    limits = ENV.fetch("ORACLE_SAMPLE", nil) == "all" ? {} : { sample: sample, load_time: sample / 2 }
    OracleSample.contradicted(Oracle.new(project.root, jobs: 2, **oracle_options), edits, **limits)
  end
end
