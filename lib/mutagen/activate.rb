# frozen_string_literal: true

# `MUTAGEN_MUTANTS=id,id ruby -rmutagen/activate ...` runs with those mutants active. With MUTAGEN_TRACK_FILE none is
# active, and the ids of those that the process reaches are added to that file.

require_relative "activation/activator"

Mutagen::Activation::Activator.new.call
