# frozen_string_literal: true

# Loaded into the plain suite through RUBYOPT. Once the tests are over it times bare forks of the loaded project.
main = Process.pid
at_exit do
  next unless Process.pid == main

  seconds = Array.new(41) do
    started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    Process.wait(fork { exit!(0) })
    Process.clock_gettime(Process::CLOCK_MONOTONIC) - started
  end
  puts "\nbare fork: #{seconds.sort[20]}"
end
