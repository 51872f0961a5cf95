# frozen_string_literal: true

RSpec.describe "A service that goes down in mid-run", :aggregate_failures do
  let(:outside) { project_with({}) }
  let(:project) do
    sums = (1..12).map { |number| "  def self.plus#{number}(base) = base + #{number}\n" }
    project_with("lib/sums.rb" => "module Sums\n#{sums.join}end\n", "spec/sums_spec.rb" => <<~RUBY)
      require "sums"

      RSpec.describe(Sums) do
        it "adds" do
          results = (1..12).map { Sums.send("plus\#{_1}", 5) }
          File.write(ENV["RUNS"], ".", mode: "a")
          raise "connection refused" if File.size(ENV["RUNS"]).between?(*ENV["DOWN"].split.map(&:to_i))

          expect(results.values_at(0, -1)).to eq [6, 17]
        end
      end
    RUBY
  end

  def run(jobs, down)
    project.mutagen("run", "--jobs", jobs, "--operator", "arithmetic",
                    env: { "RUNS" => outside.path("runs"), "DOWN" => down })
  end

  [1, 2].each do |jobs|
    it "changes no verdict if it comes back, at #{jobs} job(s)" do
      result = run(jobs, "11 18")
      expect(result.verdicts.values).to eq ["Killed", *["Survived"] * 10, "Killed"]
      expect(result.output).to include("Sums adds")
    end
  end

  it "ends the run if it does not, and leaves no false kill in the cache" do
    expect(run(2, "11 999"))
      .to exit_with(3).and have_attributes(stderr: including("stopped passing", "Sums adds", "connection refused"))
    expect(project.mutagen("list", "--operator", "arithmetic").stdout.scan(/^\h{12}/).drop(1).first(6)
                  .map { project.mutagen("show", _1, env: { "RUNS" => outside.path("runs"), "DOWN" => "11 999" }) })
      .to all(have_attributes(stdout: /\A(Survived|Not judged)/))
  end
end
