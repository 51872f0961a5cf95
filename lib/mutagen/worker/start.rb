# frozen_string_literal: true

# The main script of a worker process: `ruby start.rb SCRATCH CHANNEL boot` or `... loader SLOT`.

require_relative "roles/boot"
require_relative "roles/loader"

scratch, channel_path, role, slot = ARGV.shift(4)
channel = MutagenWorker::Channel.new(channel_path)
program = MutagenWorker::Program.new(scratch)

begin
  if role == "boot"
    MutagenWorker::Boot.new(program, channel).run
  else
    MutagenWorker::Loader.new(program, channel, Integer(slot)).run
  end
ensure
  # The project's at_exit hooks would write coverage or start the suite.
  exit!(1)
end
