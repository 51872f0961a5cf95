# frozen_string_literal: true

require "did_you_mean"

module Mutagen
  # Words for a name that is not one of the known ones.
  module Spelling
    def self.unknown(kind, name, known, aliases: {})
      nearest = aliases[name] || DidYouMean::SpellChecker.new(dictionary: known).correct(name).first ||
                known.find { |candidate| name.size > 3 && (candidate.start_with?(name) || name.start_with?(candidate)) }
      "unknown #{kind} `#{name}`. #{nearest ? "Did you mean `#{nearest}`?" : "Choose from: #{known.join(", ")}."}"
    end
  end
end
