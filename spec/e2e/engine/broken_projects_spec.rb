# frozen_string_literal: true

RSpec.describe "A project that cannot be judged", :aggregate_failures do
  def expect_refusal(result, *phrases)
    expect(result).to exit_with(3)
    expect(result).not_to show_our_backtrace
    expect(result.stderr.lines.size).to be <= 25
    phrases.each { |phrase| expect(result.stderr).to match(phrase) }
  end

  def minitest_project(test) = project_with("lib/one.rb" => "def one = 1\n", "test/one_test.rb" => test)

  let(:red_spec) { <<~RUBY }
    require "shop"
    RSpec.describe("red") { it("is broken") { expect(Shop.unchecked).to eq :something_else } }
  RUBY

  it "names a failing example, its failure and the way on" do
    result = fixture_project("shop", "spec/red_spec.rb" => red_spec).mutagen("run")

    expect_refusal(result, /red is broken/, /something_else/, /--ignore-failing/)
  end

  it "stays short when very many tests fail" do
    result = minitest_project(<<~RUBY).mutagen("run")
      require "minitest/autorun"
      require "one"
      describe("many") { 100.times { it("fails") { flunk "not \#{one}" } } }
    RUBY

    expect_refusal(result, /100/, /not 1/)
  end

  it "sets failing tests aside with --ignore-failing, and lists them" do
    result = fixture_project("shop", "spec/red_spec.rb" => red_spec).mutagen("run", "--ignore-failing")

    expect(mutant("30 * 3", "30 / 3", result)).to be_judged("Survived")
    expect(mutant("20 + 2", "20 - 2", result)).to be_judged("Killed")
    expect(result.stdout).to include "red is broken"
  end

  it "gives the cause and place of an error while specs load" do
    project = fixture_project("shop", "spec/broken_spec.rb" => "\nraise 'the database is missing'\n")

    expect_refusal(project.mutagen("run"), /the database is missing/, /broken_spec\.rb:2/)
  end

  it "gives the cause of a failed require" do
    expect_refusal(minitest_project('require "no_such_library"').mutagen("run"), /no_such_library/)
  end

  it "gives the place of a syntax error in a test" do
    expect_refusal(minitest_project("def unfinished(\n").mutagen("run"), /one_test\.rb/)
  end

  it "shows what a helper said before it aborted" do
    expect_refusal(minitest_project('abort "set API_KEY first"').mutagen("run"), /set API_KEY first/)
  end

  it "reports a failing before(:suite) hook" do
    hook = "RSpec.configure { |config| config.before(:suite) { raise 'no seeds' } }"

    expect_refusal(fixture_project("shop", "spec/hook_spec.rb" => hook).mutagen("run"), /no seeds/)
  end

  it "reports a test that ends the process unmutated" do
    result = minitest_project(<<~RUBY).mutagen("run")
      require "minitest/autorun"
      require "one"
      describe("leaving") { it("exits") { exit!(one - 1) } }
    RUBY

    expect_refusal(result, /exits/)
  end

  it "reports a bundle that is not installed" do
    project = fixture_project("shop", "Gemfile" => 'gem "no_such_gem_anywhere"')

    expect_refusal(project.mutagen("run"), /no_such_gem_anywhere/)
  end

  it "says that there are no test files, and where it looked" do
    project = project_with("lib/one.rb" => "def one = 1\n")

    expect_refusal(project.mutagen("run"), /no test files .* in #{Regexp.escape(File.realpath(project.root))}\.$/)
  end

  it "says that the test files define no tests" do
    expect_refusal(minitest_project("require 'minitest/autorun'\nrequire 'one'\n").mutagen("run"), /no tests/i)
  end

  it "gives up on a boot that hangs" do
    project = minitest_project("sleep")
    project.write(".mutagen.yml", "boot_timeout: 1\n")

    expect_refusal(project.mutagen("run"), /boot_timeout/)
  end
end
