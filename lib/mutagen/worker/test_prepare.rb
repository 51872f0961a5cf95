# frozen_string_literal: true

# Runs `test:prepare`, and fails if only Rails' own placeholder is there. See Mutagen::Project::TestPreparation.

require_relative "bundle"
MutagenWorker::Bundle.set_up if ENV.key?("BUNDLE_GEMFILE")
require "rake"

Rake.application.init("rake", [])
Rake.application.raw_load_rakefile
task = Rake.application.lookup("test:prepare")
exit 1 unless task && (task.prerequisites.any? || task.actions.size > 1)
task.invoke
