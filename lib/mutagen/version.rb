# frozen_string_literal: true

module Mutagen
  VERSION = "0.1.0"
end
