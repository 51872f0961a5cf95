# frozen_string_literal: true

RSpec.describe "mutagen watch in a Rails app", :aggregate_failures do
  include RailsHelpers

  let(:project) { RailsHelpers.bookshop }
  let(:outside) { project_with("boots" => "") }
  let(:targets) { %w[app/models/book.rb:9 app/models/book.rb:11] }

  after { @watcher&.interrupt }

  def verdicts(report) = report["files"].values.flat_map { _1["mutants"] }.to_h { _1.values_at("id", "status") }

  # As the debugger does, which every new app has.
  def add_a_gem_that_heeds_forks
    outside.write("gems/heedful/heedful.rb", <<~RUBY)
      require "tempfile"
      File.write(#{outside.path("boots").dump}, "boot\\n", mode: "a")
      Thread.new { sleep }
      Process.singleton_class.prepend(Module.new { def _fork = File.read(($lock ||= Tempfile.create).path) && super })
    RUBY
    project.write("config/initializers/heedful.rb", "require #{outside.path("gems/heedful/heedful").dump}\n")
  end

  it "keeps Rails booted until an initializer changes, and agrees with a run on a class's body" do
    add_a_gem_that_heeds_forks
    @watcher = Watcher.new(project, *targets, "--jobs", 2)
    expect(@watcher.round).to match(%r{^app/models/book.rb:9:\d+: Survived: .* test/models/book_test.rb:\d\d?$})
    outside.write("boots", "")

    project.edit("test/models/book_test.rb", "  test ", <<~RUBY.chomp)
      test("is never free") { assert_not Book.new(title: "Emma", price_cents: 0).valid? }
      test#{" "}
    RUBY
    expect(@watcher.round).to match(%r{^Killed  app/models/book.rb:9:.* by test/models/book_test.rb:6$})
    expect(outside.read("boots")).to eq ""
    expect(verdicts(@watcher.report)).to eq project.copy.mutagen("run", *targets, "--no-incremental").verdicts

    project.write("config/initializers/heedful.rb", "raise 'not configured'\n")
    expect(@watcher.round).to include("did not boot", "not configured")
    expect(@watcher.interrupt).to exit_with(130)
    expect(@watcher.temporary_files).to eq []
  end
end
