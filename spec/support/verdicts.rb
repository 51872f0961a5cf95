# frozen_string_literal: true

# Finds a mutant in a report by the edit that it makes.
module Verdicts
  Verdict = Struct.new(:edit, :killers, :entry) do
    def status = edit.status
    def inspect = "#{edit}: #{status}, killed by #{killers.inspect} (#{edit.reason.to_s[0, 300]})"
  end

  # The mutant that turns the text `from` into `to`. Unless given a run, it looks in the example's `result`.
  def mutant(from, to, run = result)
    raise "no report was written: #{run.inspect}" unless run.report

    edit = Oracle::Edit.listed_in(run.report).find do |candidate|
      candidate.mutated_text == run.report.dig("files", candidate.file, "source").sub(from) { to }
    end
    raise "no mutant turns #{from.inspect} into #{to.inspect}" unless edit

    entry = run.mutants.find { |candidate| candidate["id"] == edit.id }
    Verdict.new(edit, test_names(run.report).values_at(*entry["killedBy"]), entry)
  end

  def test_names(report)
    report.fetch("testFiles", {}).values.flat_map { |file| file["tests"] }.to_h { |test| test.values_at("id", "name") }
  end
end

RSpec.configure { |config| config.include Verdicts }

RSpec::Matchers.define :be_judged do |*statuses|
  match { |verdict| statuses.include?(verdict.status) }
  failure_message { |verdict| "expected #{statuses.join(" or ")}, got #{verdict.inspect}" }
end

RSpec::Matchers.define :be_killed_by do |test|
  match { |verdict| verdict.status == "Killed" && verdict.killers.any? { |name| name.to_s.include?(test) } }
  failure_message { |verdict| "expected a kill by #{test.inspect}, got #{verdict.inspect}" }
end
