# frozen_string_literal: true

require_relative "bench"
require_relative "table"

module Bench
  # A replay's figures as multiples of one plain suite run, printed a line at a time.
  class ReplayTable
    HEADING = ["Commit", "Mutants", "Tracing the parent", "With the map", "No map", "No map: 4/5 of kills known",
               "One more assertion", "Verdicts"].freeze
    WITH_MUTANTS = "Median with mutants"
    WIDTHS = [WITH_MUTANTS, *HEADING.drop(1)].map(&:length).freeze

    def initialize(suite_seconds)
      @suite_seconds = suite_seconds
    end

    def heading
      "One plain suite run: #{Table.cell(@suite_seconds)} CPU seconds\n\n#{Table.heading(HEADING, WIDTHS)}"
    end

    def line(row)
      agreement = differences(row)&.then { _1.empty? ? "equal" : "#{_1.size} differ" }
      Table.line([row.commit, mutants(row), *figures(row), agreement], WIDTHS)
    end

    # A commit that only removes code costs next to nothing, and would flatter a lone median.
    def ending(rows)
      judged = rows.select { mutants(_1).positive? }
      medians = { "Median" => rows, WITH_MUTANTS => judged }.map { |name, some| median_line(name, some) }
      "#{medians.join}\n#{rows.flat_map { differences(_1).to_a }.join}"
    end

    private

    def mutants(row) = (row.mapped || row.unmapped).verdicts.size

    def figures(row)
      seconds = [row.trace_seconds, row.mapped&.cpu_seconds, row.unmapped&.cpu_seconds,
                 row.unmapped && four_fifths(row.unmapped.kill_times), row.asserted&.cpu_seconds]
      seconds.map { _1&.fdiv(@suite_seconds) }
    end

    def four_fifths(times) = times.sort[(times.size * 4r / 5).ceil - 1]

    def median_line(name, rows)
      medians = rows.map { figures(_1) }.transpose.map(&:compact).map { Bench.median(_1) if _1.any? }
      Table.line([name, nil, *medians], WIDTHS)
    end

    # Nil unless the commit ran both ways.
    def differences(row)
      return unless row.mapped && row.unmapped

      both = [row.mapped.verdicts, row.unmapped.verdicts]
      both.flat_map(&:keys).uniq.filter_map do |mutant|
        with, without = both.map { _1.fetch(mutant, "absent") }
        "#{row.commit} #{mutant}: #{with} with the map, #{without} without\n" unless with == without
      end
    end
  end
end
