# frozen_string_literal: true

# Activator runs this in a process of its own, with the ids and whether to track, and reads what it prints.

require_relative "../../mutagen"
require_relative "request"

Encoding.default_external = Encoding::UTF_8 unless Encoding.default_external == Encoding::UTF_8

begin
  settings = Mutagen::Settings.load
  project = Mutagen::Project.new(settings)
  request = Mutagen::Activation::Request.new(ARGV[0].split(","), ARGV[1] == "true")
  selector = Mutagen::Project::Selector.new(project, settings, Mutagen::CLI::Console.new)
  $stdout.binmode.write(request.prepare(project, selector).first)
rescue Mutagen::Error => e
  abort "mutagen: #{e.message}"
end
