# frozen_string_literal: true

module Bench
  # Prints rows as a Markdown table, ready for the manual.
  module Table
    def self.render(names, rows)
      widths = [names, *rows].transpose.map { |column| column.map { |value| cell(value).length }.max }
      "#{heading(names, widths)}#{rows.map { |row| line(row, widths) }.join}\n"
    end

    def self.heading(names, widths) = line(names, widths) + line(widths.map { |width| "-" * width }, widths)
    def self.line(row, widths) = "| #{widths.zip(row).map { |width, value| cell(value).ljust(width) }.join(" | ")} |\n"

    def self.cell(value)
      return value.to_s unless value.is_a?(Float)

      format("%.#{[100, 10].count { |bound| value.abs < bound }}f", value)
    end
  end
end
