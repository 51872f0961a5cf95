# frozen_string_literal: true

require_relative "../../../lib/mutagen"

RSpec.describe "mutagen verify" do
  include Shop

  let(:outside) { project_with({}) }
  let(:minitest) { { "test/tax_test.rb" => <<~RUBY } }
    require "minitest/autorun"
    require "tax"

    class TaxTest < Minitest::Test
      def test_gross = assert_equal(8, Tax.gross(6, 2))
    end
  RUBY

  def tax_project(files = {}) = project_with(Shop::FILES.slice(".mutagen.yml", "lib/tax.rb").merge(minitest, files))

  def judged(project, *arguments, **options)
    project.tap { expect(project.mutagen("run", "--fail-under", "0", *arguments, **options)).to exit_with(0) }
  end

  def agree_by(command) = exit_with(0).and(have_attributes(stdout: including("with `#{command}`", "all agree")))

  it "lists a verdict that differs, and refuses stale ones" do
    project = shop
    survivor = by_place(project.mutagen("run").report, "id").fetch("lib/shop.rb:7")
    expect(project.mutagen("verify", "--sample", "2", "--jobs", "2")).to agree_by("rspec")
    project.edit("spec/shop_spec.rb", "discounted(6, 0)", "discounted(7, 1)")
    expect(project.mutagen("verify"))
      .to exit_with(1).and have_attributes(stdout: including(survivor, "Killed: 1 of its 3 tests failed", "1 differs"))
    project.edit("lib/tax.rb", "net + tax", "tax + net")
    expect(project.mutagen("verify")).to be_refused_with("lib/tax.rb has changed")
  end

  it "finds what no worker can: a test that reads the source from the disk" do
    project = judged(shop("spec/text_spec.rb" => <<~RUBY))
      RSpec.describe("the text") { it("subtracts") { expect(File.read("lib/shop.rb")).to include("price - discount") } }
    RUBY
    expect(project.mutagen("verify"))
      .to exit_with(1).and have_attributes(stdout: including("lib/shop.rb:7", "1 differs"))
  end

  it "runs the Rake task that holds the tests, and not the rest of the default one" do
    project = judged(tax_project("Rakefile" => <<~RUBY))
      require "rake/testtask"
      Rake::TestTask.new(:units) { _1.pattern = "test/*_test.rb" }
      task(:lint) { abort "untidy" }
      task default: %i[units lint]
    RUBY
    expect(project.mutagen("verify")).to agree_by("rake units")
  end

  it "finds a parent's Gemfile and a neighbour's data, and edits no file through a link" do
    project = project_with(
      "Gemfile" => "gem 'minitest'\n", "shared/rate" => "2", "code/tax.rb" => Shop::FILES["lib/tax.rb"],
      "web/.mutagen.yml" => Shop::FILES[".mutagen.yml"],
      "web/test/tax_test.rb" => minitest.values.first.sub("6, 2", "6, File.read('../shared/rate').to_i")
    )
    File.symlink("../code", project.path("web/lib"))
    judged(commit(project), chdir: "web")
    expect(project.mutagen("verify", chdir: "web")).to agree_by("bundle exec ruby with the test files")
    expect(project.git("status", "--short", "code")).to be_empty
  end

  it "takes a command, and keeps its writes and its processes out of the project" do
    project = judged(tax_project("check" => <<~SH))
      sleep 600 & echo $! >> "$PIDS"
      touch litter
      ruby -Ilib -rtax -e 'exit Tax.gross(6, 2) == 8'
    SH
    expect(project.mutagen("verify", "--command", "sh check", env: { "PIDS" => outside.path("pids") }))
      .to agree_by("sh check")
    expect(project.exist?("litter")).to be(false)
    expect(outside.read("pids").split.map { Mutagen::Processes::ProcessTable.alive?(_1.to_i) }).to eq([false] * 3)
  end

  it "counts a suite that never ends, or that exits early with status 0, as failing" do
    project = judged(project_with(minitest.merge(".mutagen.yml" => <<~YAML, "lib/tax.rb" => <<~RUBY)))
      mutators: [arithmetic]
      minimum_timeout: 1
    YAML
      module Tax
        def self.gross(net, tax)
          sleep if net * tax < 12
          exit!(0) if net - tax > 4
          8
        end
      end
    RUBY
    expect(project.mutagen("verify")).to agree_by("ruby with the test files").and have_attributes(stdout: /Checked 2 /)
  end

  it "allows for the tests that fail unmutated only if the run did" do
    project = judged(shop("spec/red_spec.rb" => "RSpec.describe(1) { it('is red') { raise } }\n"), "--ignore-failing")
    expect(project.mutagen("verify")).to agree_by("rspec")
    project.write(".mutagen.yml", "ignore_failing: false\n")
    expect(project.mutagen("verify"))
      .to exit_with(3).and have_attributes(stderr: including("`rspec` exited with status 1", "4 examples, 1 failure"))
  end

  it "runs on one job if two copies of the suite clash, and distrusts failures after an outage" do
    project = judged(shop("check" => <<~SH))
      mkdir "$OUTSIDE/lock" || exit 1
      sleep 0.5
      rmdir "$OUTSIDE/lock"
      echo >> "$OUTSIDE/runs"
      [ "$(wc -l < "$OUTSIDE/runs")" -le 2 ]
    SH
    expect(project.mutagen("verify", "--command", "sh check", "--jobs", "2", "--sample", "2",
                           env: { "OUTSIDE" => outside.root }))
      .to exit_with(3).and have_attributes(stderr: including("Running on one job", "It passed at first"))
  end

  it "says how many it had left when it is interrupted" do
    project = judged(shop)
    command = project.start("verify", "--command", "touch #{outside.path("started")}; sleep 600")
    eventually("the suite to start") { outside.exist?("started") }
    command.signal("INT")
    expect(command.wait).to exit_with(130).and have_attributes(stdout: including("4 mutants still to judge"))
  end
end
