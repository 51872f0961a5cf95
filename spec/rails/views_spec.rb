# frozen_string_literal: true

RSpec.describe "mutagen on an app's views", :aggregate_failures do
  include RailsHelpers

  let(:files) do
    {
      "app/views/layouts/application.html.erb" => "<%# The frame. %>\r\n<h1><%= @title %></h1>\r\n<%= yield %>",
      "app/views/books/index.json.jbuilder" => "json.array! @books, :title\njson.cheap true if false\n",
      "app/views/books/_unused.html.erb" => "<%= book.title %>",
      # Its first mutant edits a call whose block spans tags, so it cannot be switched.
      "app/views/books/index.html.erb" => <<~ERB,
        <% @books.to_a.reverse.select do |book| -%>
          <%= render book %>
        <% end.size.then { |size| concat size } -%>
      ERB
      "test/integration/shopping_test.rb" => <<~RUBY
        require "test_helper"

        class ShoppingTest < ActionDispatch::IntegrationTest
          test("page") { get(books_path) && assert_equal(["Middlemarch", "Emma (Sold out)"], css_select("li").map(&:text)) }
          test("list") { get(books_path(format: :json)) && assert_includes(response.body, "Emma") }
        end
      RUBY
    }
  end
  let(:project) do
    RailsHelpers.bookshop.tap do |app|
      files.each { |file, content| app.write(file, content) }
      app.write("Gemfile", %(#{app.read("Gemfile")}gem "jbuilder"\n))
      app.edit("config/application.rb", "module Bookshop", %(require "jbuilder"\nmodule Bookshop))
    end
  end
  let(:suite) { "PARALLEL_WORKERS=1 bin/rails test test/integration" }

  def judge = project.mutagen("run", "app/views", "--tests", "test/integration", "--jobs", 2, "--fail-under", 0)

  def mutant(result, file, words)
    result.mutants.find { _1["file"].end_with?(file) && _1["description"].include?(words) }
  end

  it "judges templates as the plain suite does, by the tests that render them, and again when they change" do
    result = judge

    expect(result).to exit_with(0)
    expect(mutant(result, "application.html.erb", "@title"))
      .to include("status" => "Survived", "coveredBy" => [anything])
    expect(mutant(result, "application.html.erb", "yield")).to include("status" => "Killed")
    expect(mutant(result, "index.html.erb", "`reject`")).to include("status" => "Survived")
    expect(mutant(result, "index.json.jbuilder", "json.array!")).to include("status" => "Killed")
    expect(mutant(result, "_unused.html.erb", "book.title")).to include("status" => "NoCoverage")
    expect(contradicted(project, result, sample: 4, command: suite)).to be_empty

    id = mutant(result, "_book.html.erb", "book.title")["id"]
    expect(project.mutagen("exec", id, "--", "bin/rails", "test", "test/integration").stdout).to include("1 failures")

    project.edit("app/views/books/index.html.erb", "<% @books", %(<%= render "unused", book: Book.new %><% @books))
    expect(mutant(judge, "_unused.html.erb", "book.title")).to include("status" => "Survived")
  end

  it "renders a fragment that an earlier run of the suite left in the cache" do
    project.edit("config/environments/test.rb", "cache_store = :null_store", "action_controller.perform_caching = true")
    project.write("app/views/books/_book.html.erb", <<~ERB)
      <% cache book.title do %><li><%= book.title %><%= " (Sold out)" if book.stock.zero? %></li><% end %>
    ERB
    project.run("bin/rails", "test", "test/integration", env: { "PARALLEL_WORKERS" => "1" })
    expect(Dir.glob("tmp/cache/**/*Emma", base: project.root)).not_to be_empty

    result = project.mutagen("run", "app/views/books/_book.html.erb", "--tests", "test/integration", "--jobs", 1)

    expect(result.mutants.map { _1["status"] }.uniq - ["Ignored"]).to eq(["Killed"])
  end
end
