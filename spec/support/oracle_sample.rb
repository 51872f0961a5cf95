# frozen_string_literal: true

# Holds a sample of a run's verdicts against the oracle. bin/test sets ORACLE_SEED from the commit's id, so that each
# commit checks other mutants, and a failure can be repeated.
module OracleSample
  def self.seed = Integer(ENV.fetch("ORACLE_SEED", "1"))

  # A message for each drawn verdict that the plain suite contradicts. `limits` go to Oracle::Selection.
  def self.contradicted(oracle, edits, **limits)
    drawn = Oracle::Selection.new(**limits, seed: seed).from(edits)
    oracle.check(drawn).reject(&:agrees?).map { |check| "With ORACLE_SEED=#{seed}: #{check}" }
  end
end
