# frozen_string_literal: true

RSpec.describe "mutagen run in an RSpec app with factories and PostgreSQL", :aggregate_failures do
  include RailsHelpers

  let!(:project) { RailsHelpers.ledger }
  let(:name) { "ledger_#{token}_test" }

  # Each plain run gets a new database, as a failing one leaves rows behind.
  def oracle_options
    database = "oracle_#{token}_{job}_test"
    { env: postgres.environment.merge("LEDGER_DATABASE" => database),
      setup: 'psql -Xq postgres -c "DROP DATABASE IF EXISTS $LEDGER_DATABASE WITH (FORCE)" ' \
             '-c "CREATE DATABASE $LEDGER_DATABASE TEMPLATE template_ledger_test"' }
  end

  it "agrees with the plain suite, though children commit rows and are killed, and removes its databases" do
    result = project.mutagen("run", "--jobs", 2, "--fail-under", 0, timeout: 900, env: ledger_environment(name))

    expect(result).to exit_with(0)
    expect(result.verdicts.values.uniq - ["Ignored"]).to contain_exactly("Killed", "Survived", "Timeout")
    expect(postgres.databases(name)).to eq([name])
    expect(postgres.query("SELECT count(*) FROM accounts", database: name)).to eq(["0"])
    expect(contradicted(project, result, sample: 6, **oracle_options)).to be_empty
  end

  it "runs on one job, and says why, when it may not create databases" do
    targets = %w[app/models/limits.rb app/models/instalments.rb:7]
    result = project.mutagen("run", *targets, "--jobs", 2, "--fail-under", 0, "--load-time", "related",
                             env: ledger_environment(name, user: PostgresServer::TENANT))

    expect(result).to exit_with(0)
    expect(result.stderr).to include("permission denied to create database")
    expect(result.mutants.select { _1["file"].end_with?("limits.rb") }.map { _1["status"] }).to all(eq("Killed"))
    expect(postgres.query("SELECT count(*) FROM accounts", database: name)).to eq(["0"])
    expect(contradicted(project, result, sample: 2, **oracle_options)).to be_empty
  end

  it "gives the same verdicts, and removes its databases, when the server restarts in mid-run" do
    outside = project_with({})
    project.write("spec/hold_spec.rb", <<~RUBY)
      MutagenWorker.before_mutant do
        File.write(#{outside.path("tasks").dump}, ".", mode: "a")
        next unless File.size(#{outside.path("tasks").dump}) >= 6

        sleep 0.05 until File.exist?(#{outside.path("down").dump})
      end
    RUBY
    arguments = ["run", "app/models/entry.rb", "--jobs", 2, "--fail-under", 0, "--no-incremental"]
    environment = ledger_environment(name)
    command = project.start(*arguments, env: environment)
    eventually("a mutant to be held") { outside.exist?("tasks") && outside.read("tasks").size >= 6 }
    postgres.while_down { outside.write("down", "") && sleep(1.5) }
    result = command.wait

    expect(result).to exit_with(0)
    expect(postgres.databases(name)).to eq([name])
    expect(result.verdicts).to eq project.mutagen(*arguments, env: environment).verdicts
  ensure
    command&.stop
  end

  it "stops, and removes its databases, when the suite stops passing for good" do
    outside = project_with({})
    project.write("spec/outage_spec.rb", <<~RUBY)
      MutagenWorker.before_mutant { File.write(#{outside.path("tasks").dump}, ".", mode: "a") }
      RSpec.configure { _1.before { raise "refused" if File.size?(#{outside.path("tasks").dump}).to_i > 6 } }
    RUBY
    result = project.mutagen("run", "app/models/entry.rb", "--jobs", 2, env: ledger_environment(name))

    expect(result).to exit_with(3).and have_attributes(stderr: including("stopped passing", "refused"))
    expect(postgres.databases(name)).to eq([name])
  end

  it "leaves no database or session behind after SIGKILL in the middle of a query" do
    project.write("spec/slow_spec.rb", <<~RUBY)
      RSpec.describe("A report") { it("is slow") { Account.connection.execute("SELECT pg_sleep(600)") } }
    RUBY
    sessions = "SELECT query FROM pg_stat_activity WHERE datname LIKE '#{name}%'"
    command = project.start("run", "--jobs", 2, env: ledger_environment(name))
    eventually("the slow query") { postgres.query(sessions).include?("SELECT pg_sleep(600)") }
    expect(postgres.databases(name).size).to be > 2

    command.signal("KILL")

    eventually("the databases to go") { postgres.databases(name) == [name] }
    expect(postgres.query(sessions)).to be_empty
  ensure
    command&.stop
  end
end
