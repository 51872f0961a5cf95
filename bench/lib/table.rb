# frozen_string_literal: true

module Bench
  # Prints rows as a Markdown table, ready for the manual.
  module Table
    def self.render(heading, rows)
      cells = [heading, *rows].map { |row| row.map { |value| cell(value) } }
      widths = cells.transpose.map { |column| column.map(&:length).max }
      cells.insert(1, widths.map { |width| "-" * width })
      lines = cells.map { |row| "| #{row.zip(widths).map { |text, width| text.ljust(width) }.join(" | ")} |\n" }
      "#{lines.join}\n"
    end

    def self.cell(value)
      return value.to_s unless value.is_a?(Float)

      format("%.#{[100, 10].count { |bound| value.abs < bound }}f", value)
    end
  end
end
