# frozen_string_literal: true

# The main script of a worker process: `ruby start.rb SCRATCH CHANNEL boot`, `... loader SLOT` or `... standby`.

scratch, channel_path, role, *slot = ARGV.shift(4)
require_relative "roles/boot"
require_relative "roles/#{role}"

channel = MutagenWorker::Channel.new(channel_path)
program = MutagenWorker::Program.new(scratch)

begin
  MutagenWorker.const_get(role.capitalize).new(program, channel, *slot.map(&:to_i)).run
ensure
  # The project's at_exit hooks would write coverage or start the suite.
  exit!(1)
end
