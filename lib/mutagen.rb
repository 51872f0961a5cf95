# frozen_string_literal: true

require_relative "mutagen/error"
require_relative "mutagen/version"

# Mutation testing for Ruby and Rails. A command starts at CLI#call.
#
# Everything loads on first use: commands start quickly, and an app whose Gemfile names the gem pays nothing.
module Mutagen
  {
    CLI: "cli", Core: "core", Engine: "engine", ErrorMessages: "error_messages", Files: "files",
    Outputs: "outputs", Processes: "processes", Project: "project", Settings: "settings", Spelling: "spelling",
    Suites: "suites", Verification: "verification", Watching: "watching"
  }.each { |name, file| autoload name, File.join(__dir__, "mutagen", file) }
end
