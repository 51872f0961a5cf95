# frozen_string_literal: true

RSpec.describe "the workflows to copy" do
  include Shop

  let(:repository) { commit(shop("Gemfile" => "gem 'rspec'\ngem 'mutagen', path: #{TempProject::CHECKOUT.inspect}\n")) }
  let(:first_run) { { "github.run_id" => 1, "github.run_attempt" => 1 } }

  def report_in(workflow) = JSON.parse(workflow.artifacts.dig("mutagen-report", "mutagen-results/report.json"))

  def head = repository.git("rev-parse", "HEAD").chomp

  # Then main moves every line down, and the repository is left at the merge, which GitHub checks out by default.
  def open_pull_request
    repository.git("checkout", "-b", "work")
    repository.edit("lib/shop.rb", "price - discount", "(price - discount)")
    commit(repository)
    context = first_run.merge("github.base_ref" => "main", "github.event.pull_request.head.sha" => head)
    repository.git("checkout", "main")
    repository.edit("lib/shop.rb", "module Shop", "# Prices.\nmodule Shop")
    commit(repository)
    yield if block_given?
    repository.git("checkout", "-b", "merged")
    repository.git("merge", "--no-edit", "work")
    context
  end

  it "fails a pull request on its own survivor, and reuses the verdict on the next attempt" do
    context = open_pull_request
    workflow = Workflow.new("pull-request.yml", repository)

    result = workflow.run("mutagen", context)
    expect(result).to exit_with(1)
    expect(result.stdout).to include("file=lib/shop.rb,line=7,")
    expect(by_place(report_in(workflow))).to eq("lib/shop.rb:7" => "Survived")

    workflow.run("mutagen", context.merge("github.run_attempt" => 2))
    expect(report_in(workflow).dig("mutagen", "reused")).to eq(1)
  end

  it "starts a pull request from the map of its merge base, and a shard from the newest" do
    main = Workflow.new("main.yml", repository)
    trace = -> { expect(main.run("trace", first_run.merge("github.sha" => head))).to exit_with(0) }
    trace.call
    context = open_pull_request(&trace)
    base, newest = main.caches.keys
    expect(main.restored).to eq(base)
    expect(main.caches.values).to all(include(".mutagen_cache.json"))

    pull_request, nightly = %w[pull-request.yml nightly.yml].map { Workflow.new(_1, repository, caches: main.caches) }
    expect(pull_request.run("mutagen", context)).to exit_with(1)
    expect(nightly.run("shard", first_run.merge("matrix.shard" => 1, "strategy.job-total" => 4))).to exit_with(0)
    expect([pull_request.restored, nightly.restored]).to eq([base, newest])
  end

  it "merges the nightly shards into the whole run's report, and names a lost one" do
    workflow = Workflow.new("nightly.yml", repository)
    shards = workflow.matrix("shard").fetch("shard")
    shards.each do |shard|
      result = workflow.run("shard", first_run.merge("matrix.shard" => shard, "strategy.job-total" => shards.size))
      expect(result).to exit_with(0)
      expect(result.output).not_to include("file=")
    end

    result = workflow.run("merge", first_run)
    expect(result).to exit_with(1)
    expect(result.stdout).to include("file=lib/shop.rb,line=7,")
    expect(by_place(report_in(workflow))).to eq(Shop::VERDICTS)

    workflow.artifacts.delete("mutagen-shard-3")
    expect(workflow.run("merge", first_run)).to be_refused_with("shard 3/4")
  end
end
