# frozen_string_literal: true

module Mutagen
  # Starts, watches and ends the workers. Nothing here knows what a mutant or a verdict is.
  module Processes
    {
      BootProcess: "boot_process", Channel: "channel", Interruption: "interruption", Job: "job", Launcher: "launcher",
      ProcessTable: "process_table", Reaper: "reaper", Restoration: "restoration", Scratch: "scratch",
      Standby: "standby", Undo: "undo", Watchdog: "watchdog"
    }.each { |name, file| autoload name, File.join(__dir__, "processes", file) }

    def self.now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  end
end
