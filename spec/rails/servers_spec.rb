# frozen_string_literal: true

RSpec.describe "mutagen run in a Minitest app on a database server", :aggregate_failures do
  include RailsHelpers

  let(:project) { RailsHelpers.fresh(RailsHelpers::BOOKSHOP) }
  let(:name) { "shop_#{token}_test" }

  before do
    project.write("test/models/commit_test.rb", <<~RUBY)
      require "test_helper"

      class CommitTest < ActiveSupport::TestCase
        self.use_transactional_tests = false

        test "leaves no book behind unless it fails" do
          book = Book.create!(title: "Only once", price_cents: 100, stock: 3)
          assert_equal 1, Book.where(title: "Only once").count
          book.orders.create!(quantity: 2)
          assert_equal 1, book.reload.stock
          book.orders.each(&:delete) && book.delete
        end
      end
    RUBY
  end

  def use(gem, settings)
    project.edit("Gemfile", '"sqlite3"', gem.dump)
    project.write("config/database.yml", %(test: { #{settings}, database: <%= ENV["SHOP"] %> }\n))
    project.edit("db/schema.rb", 't.integer "book_id"', 't.bigint "book_id"')
  end

  def rails(*arguments, env:)
    RailsHelpers.succeed(project.run("bin/rails", *arguments, env: env.merge("SHOP" => name, "RAILS_ENV" => "test")))
  end

  def plain_suite(env)
    { command: "bin/rails test", setup: "bin/rails db:drop db:create db:schema:load",
      env: env.merge("SHOP" => "oracle_#{token}_{job}_test", "PARALLEL_WORKERS" => "1", "RAILS_ENV" => "test") }
  end

  def judge(env)
    some = ENV["ORACLE_SAMPLE"] == "all" ? [] : %w[--operator arithmetic,comparison]
    RailsHelpers.succeed(project.mutagen("run", "app/models/order.rb", *some, "--jobs", 2, "--fail-under", 0,
                                         timeout: 900, env: env.merge("SHOP" => name)))
  end

  def expect_true_verdicts(server, env)
    result = judge(env)

    expect(result.stderr).not_to include("one job")
    expect(result.verdicts.values.uniq - ["Ignored"]).to contain_exactly("Killed", "Survived")
    expect(server.databases(name)).to eq([name])
    expect(contradicted(project, result, sample: 2, **plain_suite(env))).to be_empty
  end

  it "agrees with the plain suite on MariaDB" do
    use("mysql2", "adapter: mysql2, username: root, socket: #{MariadbServer.instance.socket}")
    rails("db:create", "db:schema:load", env: {})

    expect_true_verdicts(MariadbServer.instance, {})
  end

  it "agrees with it on PostgreSQL, where structure.sql has what schema.rb cannot say" do
    use("pg", "adapter: postgresql")
    # Fixtures with foreign keys need a superuser.
    env = postgres.environment("postgres")
    rails("db:create", "db:schema:load", env: env)
    postgres.query("CREATE VIEW titles AS SELECT title FROM books", database: name)
    project.edit("config/application.rb", "config.load_", "config.active_record.schema_format = :sql; config.load_")
    project.edit("test/models/commit_test.rb", "Book.where(", 'Book.from("titles AS books").where(')
    project.delete("db/schema.rb")
    rails("db:schema:dump", env: env)

    expect_true_verdicts(postgres, env)
  end
end
