# frozen_string_literal: true

module Mutagen
  # Puts mutants into a process that Mutagen does not control. That process is the user's, so what runs in it loads
  # no gem and not the extension: the edited sources are prepared elsewhere.
  module Activation
    # What the environment asks for. With `tracking` and no ids, every mutant is meant.
    Request = Struct.new(:ids, :tracking) do
      def self.of(ids = ENV.fetch("MUTAGEN_MUTANTS", ""))
        new(ids.scan(/[^\s,]+/).uniq.sort, !ENV.fetch("MUTAGEN_TRACK_FILE", "").empty?)
      end

      def empty? = ids.empty? && !tracking

      # Its first line tells a process whether a prepared file is for this request, and from this release.
      def header = "mutagen #{VERSION} #{tracking ? "track" : "splice"} #{ids.join(",")}\n"

      # Only for Mutagen's own processes. Gives the bytes for Activator, and the real paths of the edited files.
      def prepare(project, selector)
        files, probes = (ids.empty? ? selector.everything : selector.find(ids)).activation(tracking)
        sources = files.to_h.transform_keys { |path| File.realpath(project.path(path)).b }
        [header.b + Marshal.dump([sources, probes]), sources.keys]
      end
    end
  end
end
