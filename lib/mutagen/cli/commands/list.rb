# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Prints the selected mutants without booting the project.
      class List < Command
        def call
          report = selector.select(arguments).report
          deliver do |options|
            settings.format == "text" ? report.listing(settings.diff, options) : report.render(settings.format, options)
          end
          0
        end
      end
    end
  end
end
