# frozen_string_literal: true

RSpec.describe "A Rails app on PostgreSQL, with a replica and a second database" do
  include RailsHelpers

  let!(:project) { RailsHelpers.ledger }
  let(:name) { "ledger_#{token}_test" }

  let(:commits_and_kills) { <<~RUBY }
    boot
    obstacle = APP.provision(2)
    counts = -> { [Account.pluck(:name), Entry.count, AuditEvent.count] }
    commit = -> { Account.create!(name: "Left behind").entries.create!(cents: 5000) }
    seen = in_slot(0) do
      Account.create!(name: "House", options: { "a" => [1, "it's"] })
      APP.checkpoint(0)
      { rolled_back: forked { rolled_back(&commit); APP.dirty? },
        cleaned_up: forked { Account.create!(name: "Brief").destroy; APP.dirty? },
        committed: forked { commit.call; APP.dirty? },
        next_child: forked(&counts),
        killed: forked do
          commit.call
          sql = "BEGIN; LOCK accounts; SELECT pg_sleep(600)"
          ActiveRecord::Base.connection.raw_connection.then { _1.send_query(sql) && _1.flush }
          die
        end,
        after_reset: forked { APP.reset_slot(0); counts.call << Account.first.options } }
    end
    APP.release
    seen.merge(obstacle: obstacle)
  RUBY

  let(:clean_each_time) do
    { rolled_back: false, cleaned_up: false, committed: true, next_child: [["House"], 0, 0], killed: nil,
      after_reset: [["House"], 0, 0, { "a" => [1, "it's"] }] }
  end

  def accounts_in(database) = postgres.query("SELECT name FROM accounts", database: database)

  it "starts each child clean, whatever the last one committed or left running, and removes its databases" do
    expect(drive(project, commits_and_kills, env: ledger_environment(name))).to eq(**clean_each_time, obstacle: nil)
    expect(postgres.databases(name)).to eq([name])
    expect(accounts_in(name)).to be_empty
  end

  it "does the same on the test database itself, and says why, when it may not create databases" do
    seen = drive(project, commits_and_kills, env: ledger_environment(name, user: PostgresServer::TENANT))

    expect(seen).to match(**clean_each_time, obstacle: a_string_including(name, "permission denied to create database"))
    expect(accounts_in(name)).to be_empty
  end

  it "puts each row of the test database back once, whatever kind of table holds it" do
    environment = ledger_environment(name, user: PostgresServer::TENANT)
    postgres.query(<<~SQL, database: name)
      SET ROLE #{PostgresServer::TENANT};
      CREATE TABLE visits (day int) PARTITION BY RANGE (day);
      CREATE TABLE early_visits PARTITION OF visits FOR VALUES FROM (0) TO (10);
      CREATE TABLE notes (id int GENERATED ALWAYS AS IDENTITY, twice int GENERATED ALWAYS AS (id * 2) STORED);
      CREATE TABLE cities (size int);
      CREATE TABLE capitals () INHERITS (cities);
      CREATE SCHEMA apart;
      CREATE TABLE apart.towns () INHERITS (cities);
      CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN INSERT INTO notes DEFAULT VALUES; RETURN NEW; END';
      CREATE TRIGGER noted AFTER INSERT ON visits FOR EACH ROW EXECUTE FUNCTION note();
      INSERT INTO visits VALUES (3);
      INSERT INTO capitals VALUES (7);
    SQL
    rows = lambda do
      postgres.query("SELECT concat_ws(' ', visits, notes, cities) FROM visits, notes, cities", database: name)
    end

    drive(project, <<~RUBY, env: environment)
      boot
      APP.provision(1)
      in_slot(0) { Account.connection.execute("INSERT INTO apart.towns VALUES (1)") && nil }
      APP.release
      nil
    RUBY
    expect(rows.call).to eq ["(3) (1,2) (7)"]
    postgres.query("INSERT INTO visits VALUES (4)", database: name)
    expect(rows.call.size).to eq 4
  end

  it "keeps slots apart under a 63-byte name given by DATABASE_URL, with the replica on its primary's copy" do
    long = name.ljust(63, "x")
    environment = ledger_environment(long).merge("DATABASE_URL" => "postgresql:///#{long}")
    postgres.query("INSERT INTO accounts (name) VALUES ('Seed')", database: long)

    names = drive(project, <<~'RUBY', env: environment)
      boot
      APP.provision(2)
      [0, 1].map do |slot|
        in_slot(slot) do
          Account.create!(name: "Slot #{slot}")
          ActiveRecord::Base.connected_to(role: :reading) { Account.order(:id).pluck(:name) }
        end
      end.tap { APP.release }
    RUBY

    expect(names).to eq([["Seed", "Slot 0"], ["Seed", "Slot 1"]])
    expect(postgres.databases(name)).to eq([long])
  end

  it "gives each copy the test database's own settings" do
    environment = ledger_environment(name)
    postgres.query(%(ALTER DATABASE #{name} SET search_path = "odd one", public))

    seen = drive(project, <<~RUBY, env: environment)
      boot
      APP.provision(2)
      in_slot(1) { Account.connection.select_value("SHOW search_path") }.tap { APP.release }
    RUBY

    expect(seen).to eq('"odd one", public')
  end

  it "leaves a live run's databases alone, and removes a dead run's" do
    environment = ledger_environment(name)
    other_run = { "TOKEN" => "0123abcd", "SCRATCH" => Dir.mktmpdir("other", TempProject.base) }

    while_alive = drive(project, <<~RUBY, env: environment)
      boot
      APP.provision(1)
      system(#{other_run}, RbConfig.ruby, "-r", #{RailsHelpers::DRIVER.inspect},
             "-e", "answer { boot; APP.provision(1); APP.release; nil }", exception: true)
      in_slot(0) { Account.count }
    RUBY
    expect([while_alive, postgres.databases(name).size]).to eq([0, 3])

    drive(project, "boot; APP.provision(1); APP.release; nil", env: environment.merge(other_run))
    expect(postgres.databases(name)).to eq([name])
  end

  it "copies the schema and rows instead when another session keeps the test database from being a template" do
    environment = ledger_environment(name)
    postgres.query("INSERT INTO accounts (name) VALUES ('Seed')", database: name)

    seen = drive(project, <<~RUBY, env: environment)
      boot
      session = PG.connect(dbname: #{name.inspect})
      [APP.provision(2), in_slot(1) { Account.create!(name: "Next") && Account.pluck(:name) }].tap { APP.release }
    RUBY

    expect(seen).to eq([nil, %w[Seed Next]])
  end

  it "has Rails prepare a test database that does not exist yet" do
    seen = drive(project, "boot; [APP.provision(1), in_slot(0) { Account.count }].tap { APP.release }",
                 env: postgres.environment.merge("LEDGER_DATABASE" => name))

    expect(seen).to eq([nil, 0])
  end

  it "has it prepared for a Minitest app that loads Active Record lazily too" do
    bookshop = RailsHelpers.bookshop
    bookshop.edit("Gemfile", '"sqlite3"', '"pg"')
    bookshop.write("config/database.yml", "test: { adapter: postgresql, database: #{name} }")

    expect(drive(bookshop, "boot; Book.count", env: postgres.environment.merge("CI" => nil))).to eq(0)
  end

  it "lets a library find a pool by the name in database.yml" do
    found = drive(project, <<~RUBY, env: ledger_environment(name))
      boot
      APP.provision(1)
      in_slot(0) do
        names = [Account, AuditEvent].map { _1.connection_pool.db_config.database }
        [names.map { _1 == "db/audit_test.sqlite3" }, names.grep(/mutagen/).size]
      end.tap { APP.release }
    RUBY

    expect(found).to eq([[false, true], 2])
  end
end
