# frozen_string_literal: true

RSpec.describe "The worker inside the user's app", :aggregate_failures do
  let(:outside) { project_with({}) }
  let(:env) { { "LOG" => outside.path("log") } }

  def logged = outside.read("log").lines(chomp: true)

  it "numbers the slots, and runs the user's hooks in them" do
    project = fixture_project("shop", ".mutagen.yml" => "require: hooks.rb\n", "hooks.rb" => <<~'RUBY')
      def log(line) = File.write(ENV["LOG"], "#{line}\n", mode: "a")

      MutagenWorker.on_slot_start { |number| log "start #{$slot = number}" }
      MutagenWorker.on_slot_end { |number| log "end #{number}" }
      MutagenWorker.before_mutant { log "mutant #{[$slot, *ENV.values_at("MUTAGEN", "MUTAGEN_WORKER", "TEST_ENV_NUMBER")].inspect}" }
    RUBY
    project.mutagen("run", "--jobs", 2, env: env)
    slots, flags, *numbers = logged.grep(/\Amutant/).uniq.map { JSON.parse(_1.delete_prefix("mutant ")) }.transpose

    expect(logged.grep(/\A(start|end)/).uniq).to match_array(slots.flat_map { ["start #{_1}", "end #{_1}"] })
    expect(flags).to eq %w[1 1]
    expect(numbers.map { |values| values.compact.uniq.size }).to eq [2, 2]
  end

  it "keeps the constants of the autoloads that are under way when a loader forks" do
    project = project_with(
      "lib/shop.rb" => "module Shop\n  autoload :Rules, 'rules'\n  private_constant :Rules\n  Rules\nend\n",
      "lib/rules.rb" => "module Shop\n  module Rules\n    def self.size = 12\n    require 'limits'\n  end\nend\n",
      "lib/limits.rb" => <<~'RUBY',
        module Shop
          MOST = 10 + 2
          File.write(ENV["LOG"], "#{[defined?(Shop), defined?(Rules.size), constants.sort]}\n", mode: "a")
        end
      RUBY
      "spec/shop_spec.rb" => "autoload :Shop, 'shop'\nRSpec.describe(Shop) { it('is') { expect(Shop::MOST).to eq 12 } }"
    )
    result = project.mutagen("run", "lib/limits.rb:2", "--operator", "arithmetic", env: env)

    expect(result.verdicts.values).to eq ["Killed"]
    expect(logged.uniq).to eq ['["constant", "method", [:MOST]]']
  end

  it "runs suite hooks once per slot, not once per switched mutant" do
    project = fixture_project("shop", "spec/hook_spec.rb" => <<~'RUBY')
      RSpec.configure do |config|
        config.before(:suite) { File.write(ENV["LOG"], "before\n", mode: "a") }
      end
    RUBY
    result = project.mutagen("run", "lib/shop.rb:4", "--jobs", 1, env: env)

    expect(result.verdicts.values.count("Killed")).to be > 2
    expect(logged).to eq ["before"]
  end

  footprint = <<~'RUBY'
    require "one"
    def footprint
      one
      names = Object.constants.map { "constant #{_1}" } + Gem.loaded_specs.keys.map { "gem #{_1}" }
      File.write(ENV["LOG"], names.join("\n") + "\n", mode: "a")
    end
  RUBY
  {
    "RSpec" => ["spec/one_spec.rb", <<~RUBY],
      RSpec.describe "one" do
        it "looks around, once RSpec has loaded what it needs to describe a failure" do
          expect { expect(a: 1).to eq(a: 2) }.to raise_error(/Diff/)
          footprint
        end
      end
    RUBY
    "Minitest" => ["test/one_test.rb",
                   "require 'minitest/autorun'\ndescribe('one') { it('looks around') { footprint } }"]
  }.each do |framework, (file, test)|
    it "adds one top-level constant and no gem under #{framework}" do
      project = project_with("lib/one.rb" => "ONE = 1\ndef one = ONE + 0\n", file => footprint + test)
      project.run(*Oracle::PlainSuite.usual_command(project.root), env: env)
      plain = logged
      project.mutagen("run", env: env)

      expect(logged.uniq - plain).to eq ["constant MutagenWorker"]
    end
  end

  it "keeps its own frames out of a failure that quotes a backtrace" do
    project = project_with("lib/half.rb" => "def half = 10 / 2\n", "spec/half_spec.rb" => <<~RUBY)
      require "half"
      RSpec.describe("half") { it("works") { expect { half }.not_to raise_error } }
    RUBY
    reason = mutant("10 / 2", "10 / 0", project.mutagen("run")).edit.reason

    expect(reason).to include "ZeroDivisionError"
    expect(reason).not_to include "mutagen/worker"
  end

  it "never writes the project's files" do
    project = fixture_project("shop")
    stamps = -> { Dir[project.path("{lib,spec}/**/*")].to_h { |file| [file, File.stat(file).ctime] } }

    expect { project.mutagen("run") }.not_to change(stamps, :call)
    expect(Dir.children(project.root)).to match_array %w[lib spec mutagen-results .mutagen_cache.json]
  end
end
