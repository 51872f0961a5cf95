# frozen_string_literal: true

RSpec.describe "Active Record and Rails in other set-ups", :aggregate_failures do
  let(:ranking) { <<~RUBY }
    module Ranking
      def total = sum(:stars) * 2
      def spare = count + 1
    end
  RUBY

  %w[notes_test.sqlite3 :memory:].each do |database|
    it "gives each job of a gem its own #{database}, with no rows from other mutants" do
      project = project_with("lib/ranking.rb" => ranking, "spec/ranking_spec.rb" => <<~SPEC)
        require "active_record"
        require "ranking"
        ActiveRecord::Base.establish_connection(adapter: "sqlite3", database: #{database.dump})
        ActiveRecord::Schema.define { create_table(:notes, force: true) { |table| table.integer :stars } }
        class Note < ActiveRecord::Base; extend Ranking; end
        RSpec.describe(Ranking) { it("totals") { expect(Note.create!(stars: 4) && Note.spare && Note.total).to eq 8 } }
      SPEC
      result = project.mutagen("run", "--jobs", 2, "--operator", "arithmetic")

      expect(result.verdicts.values).to eq %w[Killed Survived]
      expect(result.report["mutagen"].values_at("setAside", "notices")).to eq [[], []]
    end
  end

  it "gives each job of a Combustion engine its own database, and leaves the internal app unmutated" do
    project = project_with("lib/ranking.rb" => ranking, "spec/ranking_spec.rb" => <<~SPEC)
      %w[logger combustion ranking].each { require _1 }
      Combustion.initialize!(:active_record) { config.eager_load = false }
      RSpec.describe(Ranking) { it("totals") { expect(Note.create!(stars: 4) && Note.spare && Note.total).to eq 8 } }
    SPEC
    project.write("Gemfile", %w[activerecord combustion rspec sqlite3].map { "gem '#{_1}'\n" }.join)
    { "config/database.yml" => "test: { adapter: sqlite3, database: db/notes_test.sqlite3 }",
      "db/schema.rb" => "ActiveRecord::Schema.define { create_table(:notes) { |table| table.integer :stars } }",
      "app/models/note.rb" => "class Note < ActiveRecord::Base; extend Ranking; def twice = stars * 2; end" }
      .each { |file, text| project.write("spec/internal/#{file}", text) }
    result = project.mutagen("run", "--jobs", 2, "--operator", "arithmetic")

    expect(result.verdicts.values).to eq(%w[Killed Survived]), result.inspect
    expect(result.report["mutagen"].values_at("setAside", "notices")).to eq [[], []]
  end

  def bookshop_with(source, assertion)
    RailsHelpers.bookshop.tap do |project|
      project.write("app/models/till.rb", "module Till\n  #{source}\nend\n")
      project.write("test/till_test.rb", <<~RUBY)
        require "test_helper"
        class TillTest < ActiveSupport::TestCase; test("rings") { #{assertion} }; end
      RUBY
    end
  end

  it "starts each mutant with an empty file cache, in an app that raises on deprecations" do
    project = bookshop_with('def self.float = Rails.cache.fetch("float") { 20 * 5 }', "assert_equal 100, Till.float")
    project.edit("config/environments/test.rb", "cache_store = :null_store", "active_support.deprecation = :raise")
    result = project.mutagen("run", "app/models/till.rb", "--operator", "arithmetic", "--jobs", 2)

    expect(result.verdicts.values).to eq(%w[Killed]), result.inspect
    expect(Dir[project.path("tmp/cache/**/float")]).to be_empty
  end

  it "keeps the frozen literals that Bootsnap is told to give the app" do
    require "bootsnap"
    skip "this Bootsnap has no such option" unless Bootsnap.respond_to?(:enable_frozen_string_literal)
    project = bookshop_with('def self.label(copy = true) = (copy ? "Total".dup : "Total") << ":"',
                            'assert_equal "Total:", Till.label')
    project.write("config/boot.rb", "#{project.read("config/boot.rb")}Bootsnap.enable_frozen_string_literal\n")
    result = project.mutagen("run", "app/models/till.rb", "--operator", "boolean", "--jobs", 2)

    expect(result.verdicts.values).to eq(%w[Killed]), result.inspect
  end

  it "runs `test:prepare` for an app whose tests need what it builds" do
    project = RailsHelpers.bookshop
    project.write("lib/tasks/assets.rake", "task('test:prepare') { File.write('built.css', '') }\n")
    project.write("test/test_helper.rb", "#{project.read("test/test_helper.rb")}File.read('built.css')\n")
    result = project.mutagen("run", "app/models/book.rb", "--sample", 1, "--fail-under", 0)

    expect(result).to exit_with(0).and have_attributes(stderr: including("`test:prepare` was run"))
  end
end
