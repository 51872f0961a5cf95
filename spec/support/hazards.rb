# frozen_string_literal: true

# Runs Mutagen on a hazard project at one job and at two, and holds both reports against the oracle.
# ORACLE_SAMPLE is how many of a project's mutants the oracle checks, or `all`; HAZARD_OPERATORS goes to `--operator`;
# HAZARD_JOBS lists other job counts.
class Hazard
  JOBS = ENV.fetch("HAZARD_JOBS", "1 2").split.map { |jobs| Integer(jobs) }
  SAMPLE = ENV.fetch("ORACLE_SAMPLE", "5")
  OPERATORS = ENV.key?("HAZARD_OPERATORS") ? ["--operator", ENV.fetch("HAZARD_OPERATORS")] : [].freeze

  # Gives example groups the `hazard` method.
  module Definition
    def hazard(fixture, **options, &examples)
      hazard = Hazard.new(fixture, **options)
      JOBS.each do |jobs|
        context "with #{fixture} at #{jobs} job(s)", :aggregate_failures do
          let(:project) { hazard.project(jobs) }
          let(:result) { hazard.result(jobs) }

          include_examples "a project judged as by its plain suite", hazard
          class_exec(&examples)
        end
      end
    end
  end

  def initialize(fixture, files: {}, name: "project", env: {}, oracle: {})
    @new_project = -> { TempProject.new(fixture, files, name: name) }
    @env = env
    @oracle_options = oracle
    @projects = Hash.new { |projects, jobs| projects[jobs] = @new_project.call }
    @results = {}
  end

  def project(jobs) = @projects[jobs]

  def result(jobs)
    @results[jobs] ||= project(jobs).mutagen("run", "--jobs", jobs, "--fail-under", 0, *OPERATORS, env: @env)
  end

  # One oracle serves both job counts, so the plain suite runs once per mutant.
  def disagreements(edits)
    @oracle ||= Oracle.new(@new_project.call.root, env: @env, **@oracle_options)
    OracleSample.contradicted(@oracle, edits, sample: SAMPLE == "all" ? nil : Integer(SAMPLE))
  end
end

RSpec.configure { |config| config.extend Hazard::Definition }

RSpec.shared_examples "a project judged as by its plain suite" do |hazard|
  it "gives every mutant a verdict, with which the oracle agrees" do
    edits = Oracle::Edit.listed_in(result.report || raise("no report was written: #{result.inspect}"))
    unjudged = edits.select { |edit| %w[Pending RuntimeError].include?(edit.status) }

    expect(result).to exit_with(0)
    expect(edits).not_to be_empty
    expect(unjudged.map { |edit| "#{edit}: #{edit.status} #{edit.reason}" }).to eq []
    expect(hazard.disagreements(Oracle::Edit.all_in(result.report))).to eq []
  end
end
