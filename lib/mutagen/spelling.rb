# frozen_string_literal: true

module Mutagen
  # Words for a name that is not one of the known ones.
  module Spelling
    def self.unknown(kind, name, known, aliases: {})
      nearest = aliases[name] || Core.nearest(name, known)
      "unknown #{kind} `#{name}`. #{nearest ? "Did you mean `#{nearest}`?" : "Choose from: #{known.join(", ")}."}"
    end
  end
end
