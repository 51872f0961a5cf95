# frozen_string_literal: true

RSpec.describe "Tests and workers that fail for their own reasons", :aggregate_failures do
  let(:outside) { project_with({}) }

  def run_with(files, *flags)
    fixture_project("shop", files).mutagen("run", "--jobs", 1, *flags, env: { "OUTSIDE" => outside.root })
  end

  def statuses_on_line(line, result)
    result.mutants.select { _1.dig("location", "start", "line") == line }.map { _1["status"] }.uniq - ["Ignored"]
  end

  it "takes no kill from a flaky test, and names it" do
    result = run_with({ "spec/flaky_spec.rb" => <<~RUBY })
      RSpec.describe "flaky" do
        it "fails every third time" do
          Shop.unchecked
          File.write("\#{ENV["OUTSIDE"]}/runs", ".", mode: "a")
          expect(File.size("\#{ENV["OUTSIDE"]}/runs") % 3).not_to eq 0
        end
      end
    RUBY

    expect(statuses_on_line(5, result)).to eq ["Survived"]
    expect(result.output).to include "fails every third time"
  end

  it "times out, at the second try, a mutant that makes each of many tests a little late" do
    project = project_with("lib/pause.rb" => "def pause(seconds) = seconds - seconds\n",
                           ".mutagen.yml" => "minimum_timeout: 300ms\n", "spec/pause_spec.rb" => <<~RUBY)
                             require "pause"
                             RSpec.describe("pause") { 200.times { |n| it("is short \#{n}") { sleep pause(0.05 + (rand / 50)) } } }
                           RUBY
    result = project.mutagen("run", "--jobs", 1, "--operator", "arithmetic")

    expect(result.mutants).to match [include("status" => "Timeout", "statusReason" => /its 200 tests .* in all/)]
  end

  it "sets aside a test that breaks for good during the run, if failing tests are allowed" do
    result = run_with({ "spec/service_spec.rb" => <<~RUBY }, "--ignore-failing")
      RSpec.describe "service" do
        it "goes down" do
          File.write("\#{ENV["OUTSIDE"]}/down", "") unless Shop.unchecked == 90
          raise "connection refused" if File.exist?("\#{ENV["OUTSIDE"]}/down")
        end
      end
    RUBY

    expect(statuses_on_line(5, result)).not_to include "Killed"
    expect(result.output).to include "goes down"
  end

  it "takes no kill from workers that clash over a file" do
    result = run_with({ "spec/clash_spec.rb" => <<~RUBY }, "--jobs", 2)
      RSpec.describe "clash" do
        it "needs the file to itself" do
          Shop.unchecked
          File.open("\#{ENV["OUTSIDE"]}/shared", "w") do |file|
            raise "in use" unless file.flock(File::LOCK_EX | File::LOCK_NB)
            sleep 0.1
          end
        end
      end
    RUBY

    expect(statuses_on_line(5, result)).to eq ["Survived"]
  end

  it "does not call a test that stalled once a Timeout" do
    result = run_with({ ".mutagen.yml" => "minimum_timeout: 1\n", "spec/slow_spec.rb" => <<~RUBY })
      RSpec.describe "slow" do
        it "meets a busy machine" do
          next if Shop.unchecked == 90 || File.exist?("\#{ENV["OUTSIDE"]}/stalled")

          File.write("\#{ENV["OUTSIDE"]}/stalled", "")
          sleep 20
        end
      end
    RUBY

    expect(outside.exist?("stalled")).to be true
    expect(statuses_on_line(5, result)).to eq ["Survived"]
  end

  { "crashes" => 'Process.kill("KILL", Process.pid)',
    "leaves without running a test" => "exit!(0)" }.each do |what, code|
    it "gives RuntimeError, and fails the gate, when a worker #{what}" do
      files = { ".mutagen.yml" => "require: hooks.rb\n", "hooks.rb" => "MutagenWorker.before_mutant { #{code} }" }
      result = run_with(files, "--operator", "arithmetic", "--fail-under", 50)

      expect(statuses_on_line(4, result) | statuses_on_line(5, result)).to eq ["RuntimeError"]
      expect(mutant("20 + 2", "20 - 2", result).edit.reason).to be_a String
      expect(result).to exit_with(1)
    end
  end
end
