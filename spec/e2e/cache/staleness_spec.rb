# frozen_string_literal: true

RSpec.describe "The cache is never stale" do
  let(:ledger) { Ledger.warm }
  let(:project) { ledger.project }

  # The change must alter the verdict of a mutant that it leaves in place, or a stale cache would pass.
  def expect_fresh_verdicts(*flags, env: {})
    before = ledger.last_verdicts
    yield if block_given?
    cached = ledger.run(*flags, env: env)
    uncached = ledger.run("--no-incremental", *flags, env: env)

    expect(uncached.verdicts.reject { |id, status| before.fetch(id, status) == status }).not_to be_empty
    expect(cached).to have_the_verdicts_of(uncached)
  end

  {
    "a callee" => ["lib/rates.rb", "tax = 0", "tax = 5"],
    "a callee that is not mutated" => ["lib/rounding.rb", "step = 0", "step = 5"],
    "a method that only a mutant calls" => ["lib/rates.rb", "(net) = net", "(net) = net / 2"],
    "a test helper" => ["test/test_helper.rb", "actual, 5", "actual, 1"],
    "a view" => ["views/receipt.erb", "you", "you for <%= doubled %>"],
    "a fixture" => ["test/fixtures/order.yml", "0", "5"],
    "a locale" => ["config/locales/en.yml", "Hello", "Hello and %<others>d others"],
    "the schema" => ["db/schema.rb", "entries", "entries, #{"column, " * 7}"],
    "a test, to be weaker" => ["test/refund_test.rb", "assert_equal(33, ", "refute_nil("]
  }.each do |what, (file, from, to)|
    it("follows a change to #{what}") { expect_fresh_verdicts { project.edit(file, from, to) } }
  end

  it "follows a change that keeps a file's size and time" do
    path = project.path("test/fixtures/order.yml")
    ledger.run
    time = File.mtime(path)

    expect_fresh_verdicts do
      project.edit(path, "0", "5")
      File.utime(time, time, path)
    end
  end

  it "follows a new test" do
    expect_fresh_verdicts { project.write("test/twice_test.rb", <<~RUBY) }
      require "test_helper"
      describe("twice") { it("gives both") { assert_equal [24, 24], Ledger.twice(8, 3) } }
    RUBY
  end

  it "follows a new test file that changes what the other tests see" do
    expect_fresh_verdicts { project.write("test/patch_test.rb", <<~RUBY) }
      require "test_helper"
      def Rounding.step = 5
    RUBY
  end

  it("follows a deleted test") { expect_fresh_verdicts { project.delete("test/refund_test.rb") } }
  it("follows a narrowed suite") { expect_fresh_verdicts("--tests", "test/refund_test.rb") }

  it "follows a change of gems" do
    %w[0 5].each do |step|
      ledger.outside.write("#{step}/lib/steps.rb", "STEP = #{step}\n")
      ledger.outside.write("#{step}/steps.gemspec", <<~RUBY)
        Gem::Specification.new("steps", "#{step}") { |gem| gem.summary = gem.author = "Mutagen" }
      RUBY
    end
    project.write("lib/rounding.rb", "require 'steps'\nmodule Rounding\n  def self.step = STEP\nend\n")
    project.write("Gemfile", "gem 'minitest'\ngem 'steps', path: '#{ledger.outside.path("0")}'\n")
    2.times { expect(ledger.run).to exit_with(0) }

    expect_fresh_verdicts { project.edit("Gemfile", "/0'", "/5'") }
  end

  ['ENV["step"]', 'ENV[name = "STEP"]'].each do |reading|
    it "follows a change to the variable in #{reading}" do
      project.edit("lib/rounding.rb", "step = 0", "step = #{reading}.to_i")
      ledger.run

      expect_fresh_verdicts(env: { reading[/"(.*)"/, 1] => "5" })
    end
  end

  it "follows a file that becomes executable" do
    project.edit("lib/rounding.rb", "step = 0", 'step = File.executable?("db/schema.rb") ? 5 : 0')
    ledger.run

    expect_fresh_verdicts { File.chmod(0o755, project.path("db/schema.rb")) }
  end

  it "follows a change of Ruby" do
    env = { "RUBYOPT" => "-r#{ledger.outside.path("version.rb")}" }
    ledger.outside.write("version.rb", "")
    project.edit("lib/rounding.rb", "step = 0", "step = RUBY_VERSION.end_with?('.99') ? 5 : 0")
    ledger.run(env: env)

    expect_fresh_verdicts(env: env) { ledger.outside.write("version.rb", <<~'RUBY') }
      %i[RUBY_VERSION RUBY_ENGINE_VERSION RUBY_DESCRIPTION].each do |name|
        Object.const_set(name, Object.send(:remove_const, name).sub(/(\d+\.\d+)\.\d+/, '\1.99'))
      end
    RUBY
  end

  it "notices that the suite has turned red" do
    project.edit("test/fixtures/order.yml", "0", "-5")

    expect(ledger.run).to exit_with(3)
  end
end
