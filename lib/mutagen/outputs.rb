# frozen_string_literal: true

module Mutagen
  # Tells what Mutagen wrote from the user's own files, which a mistyped path must never replace.
  module Outputs
    STYLE = /(?:\e\[[\d;]*m)?/
    MARKS = Regexp.union(
      /\A\{\s*(?:"mutagen_cache"|"schemaVersion":\s*"[^"]*",\s*"mutagen"|"state":"\h{16}","key")/,
      /\A\{\s*"\$schema": "\S*sarif.*"name": "Mutagen"/m,
      /\A.{0,512}<meta name="generator" content="Mutagen/m,
      %r{\A\[\s*(?:\]\s*\z|\{\s*"check_name": "mutagen/)},
      /\A<\?xml .*\s<testsuites name="Mutagen"/,
      /\A.+:\d+:\d+: (?:Survived|Not covered|Error): .*\[\h{12}\]/,
      /\A## (?:Mutation score: .*|Mutagen)\r?\n\r?\n\*\*(?:Passed|Failed): /,
      /^\d+ mutants?\b.*\n(?:#{STYLE}Mutation score: .*\n)?#{STYLE}(?:Passed|Failed): .*\n\z/,
      /^#{STYLE}\d+ mutants? in \d+ files?\b.*\n\z/
    )

    class << self
      # What lies where Mutagen writes by default is its own, even if damaged.
      def check_replaceable(path)
        return if own_place?(path) || Files.device?(path) || !File.size?(path) || Files.read(path).match?(MARKS)

        raise UsageError, "will not replace #{path}, which Mutagen did not write. Name another file, or remove it."
      end

      private

      def own_place?(path)
        place = File.exist?(path) ? File.realpath(path) : File.absolute_path(path)
        place.start_with?(File.absolute_path(Settings::CACHE), "#{File.absolute_path(Settings::RESULTS)}/")
      end
    end
  end
end
