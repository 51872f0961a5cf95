# frozen_string_literal: true

RSpec.describe "A Rails app on SQLite" do
  include RailsHelpers

  let(:project) { RailsHelpers.bookshop }

  it "gives each slot a copy of the test database as it stands, and brings it back after a commit or a kill" do
    seen = drive(project, <<~RUBY)
      boot
      APP.provision(2)
      in_slot(0) do
        Order.delete_all
        APP.checkpoint(0)
        { rolled_back: forked { rolled_back { Book.delete_all }; APP.dirty? },
          committed: forked { Book.delete_all; APP.dirty? },
          killed: forked { Book.delete_all; die },
          after_reset: forked { APP.reset_slot(0); [Book.count, Order.count] } }
      end.merge(other_slot: in_slot(1) { Order.count }, fresh_process: in_slot(0) { Order.count },
                original: [Book.count, Order.count])
    RUBY

    expect(seen).to eq(rolled_back: false, committed: true, killed: nil, after_reset: [3, 0], other_slot: 2,
                       fresh_process: 2, original: [3, 2])
    expect(Dir.children(project.path("db")).grep_v(/-(wal|shm)\z/)).to contain_exactly("schema.rb", "test.sqlite3")
  end

  it "boots a loader on its slot's database, so that what the helper writes stays there" do
    drive(project, "boot; APP.provision(1); APP.before_fork")
    project.write("test/test_helper.rb", "#{project.read("test/test_helper.rb")}Order.delete_all\n")

    expect(drive(project, "boot(0); forked { APP.enter_slot(0); Order.count }")).to eq(0)
    expect(project.run("bin/rails", "runner", "-e", "test", "print Order.count").stdout).to eq("2")
  end

  it "carries an in-memory database into every fork, and none of a child's changes into the next" do
    project.edit("config/database.yml", "db/test.sqlite3", '":memory:"')
    project.write("test/test_helper.rb", <<~RUBY)
      require_relative "../config/environment"
      load "db/schema.rb"
      Book.create!(title: "Seed", price_cents: 1)
    RUBY

    counts = drive(project, <<~RUBY)
      boot
      APP.provision(2)
      in_slot(1) do
        Book.create!(title: "From a suite hook", price_cents: 1)
        [forked { Book.delete_all }, forked { Book.count }]
      end << Book.count
    RUBY

    expect(counts).to eq([2, 2, 1])
    expect(Dir[project.path("**/*memory*")]).to be_empty
  end

  it "builds the slots from the schema when there is no test database, and Rails is found only after boot" do
    FileUtils.rm(Dir[project.path("db/test.sqlite3*")])

    count = drive(project, <<~RUBY, env: { "RAILS_ENV" => "test" })
      require "./config/environment"
      APP.after_boot
      APP.provision(1)
      in_slot(0) { Book.create!(title: "New", price_cents: 1) && Book.count }
    RUBY

    expect(count).to eq(1)
    expect(project.exist?("db/test.sqlite3")).to be(false)
  end

  it "runs parallelize hooks with the slot's number, but not Rails' own, which would make databases" do
    calls = drive(project, <<~RUBY)
      boot
      calls = []
      ActiveSupport::TestCase.parallelize_setup { |number| calls << [:setup, number, Book.count] }
      ActiveSupport::TestCase.parallelize_teardown { |number| calls << [:teardown, number] }
      APP.provision(2)
      in_slot(1) { APP.leave_slot(1) && calls }
    RUBY

    expect(calls).to eq([[:setup, 1, 3], [:teardown, 1]])
    expect(Dir.children(project.path("db")).grep_v(/-(wal|shm)\z/)).to contain_exactly("schema.rb", "test.sqlite3")
  end

  it "spares a warm slot's child the schema, fixtures, locales and templates, and loads only classes that tests used" do
    project.write("app/models/unused.rb", "raise 'never loaded by a test'")
    project.write("app/models/broken.rb", "raise 'skipped'")
    project.write("db/seeds.rb", "exit!")

    work = drive(project, <<~'RUBY')
      boot
      require "./test/integration/shopping_test"
      APP.provision(1)
      run_test = lambda do
        events = []
        ActiveSupport::Notifications.subscribe(/sql.active_record|!compile_template/) do |name, *, payload|
          events << (payload[:sql]&.[](/INSERT|PRAGMA table/) || name[/compile/])
        end
        translations = I18n.backend.initialized?
        result = ShoppingTest.new("test_lists_the_books_on_sale_by_title").run
        [result.passed?, translations, events.compact.uniq.sort]
      end
      in_slot(0) do
        cold = forked(&run_test)
        late = %w[db/seeds app/models/broken app/models/book app/controllers/books_controller]
        APP.warm(late.map { File.expand_path("#{_1}.rb") })
        APP.checkpoint(0)
        [cold, forked(&run_test), Object.autoload?(:Unused).nil?]
      end
    RUBY

    expect(work).to eq([[true, false, ["INSERT", "PRAGMA table", "compile"]], [true, true, []], false])
  end

  it "cuts the log back to the size that it had" do
    size = drive(project, <<~RUBY)
      boot
      APP.provision(1)
      File.size("log/test.log").tap { in_slot(0) { Book.count } && APP.release }
    RUBY

    expect(File.size(project.path("log/test.log"))).to be_between(1, size)
  end

  describe "that points its tests at real data" do
    let(:refusal) do
      "begin; boot; APP.provision(1); rescue MutagenWorker::Rails::Databases::Refusal => e; e.message; end"
    end

    it "is refused before it connects, when the database is the development one" do
      project.write("config/database.yml", project.read("config/database.yml").gsub(%r{db/\w+}, "db/shop"))

      expect(drive(project, refusal)).to include("db/shop.sqlite3, which is also the development database")
      expect(project.exist?("db/shop.sqlite3")).to be(false)
    end

    it "is refused when DATABASE_URL names a production database" do
      message = drive(project, refusal, env: { "DATABASE_URL" => "sqlite3:db/speed_test_production.sqlite3" })

      expect(message).to include("test_production.sqlite3, which is named like a development or production one")
    end

    it "is refused when Rails has marked the database as production's" do
      mark = "ActiveRecord::Base.connection.execute(%(UPDATE ar_internal_metadata SET value = 'production' " \
             "WHERE key = 'environment'))"

      expect(drive(project, refusal.sub("boot;", "boot; #{mark};"))).to include("last migrated as the production")
    end
  end
end
