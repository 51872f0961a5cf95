# frozen_string_literal: true

RSpec.describe "Active Record and Rails in other set-ups", :aggregate_failures do
  %w[notes_test.sqlite3 :memory:].each do |database|
    it "gives each job of a gem its own #{database}, with no rows from other mutants" do
      project = project_with("lib/ranking.rb" => <<~RUBY, "spec/ranking_spec.rb" => <<~SPEC)
        module Ranking
          def total = sum(:stars) * 2
          def spare = count + 1
        end
      RUBY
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

  it "runs `test:prepare` for an app whose tests need what it builds" do
    project = RailsHelpers.bookshop
    project.write("lib/tasks/assets.rake", "task('test:prepare') { File.write('built.css', '') }\n")
    project.write("test/test_helper.rb", "#{project.read("test/test_helper.rb")}File.read('built.css')\n")
    result = project.mutagen("run", "app/models/book.rb", "--sample", 1, "--fail-under", 0)

    expect(result).to exit_with(0).and have_attributes(stderr: including("`test:prepare` was run"))
  end
end
