# frozen_string_literal: true

require "tempfile"
require_relative "bench"

module Bench
  # Measures a command together with every process that it starts. Linux only.
  class Meter
    # Memory is in megabytes: `peak` for all processes together (PSS), `top_peak` for the first alone (RSS).
    Reading = Struct.new(:seconds, :cpu_seconds, :peak, :top_peak, :status, :output, keyword_init: true)

    PRCTL = { "x86_64" => 157, "aarch64" => 167 }.freeze
    SET_CHILD_SUBREAPER = 36
    SHORTEST_PAUSE = 0.01
    # Reading a large process's memory is slow, and takes a core from what is being timed.
    PAUSE_PER_SAMPLING_SECOND = 50

    # A process's CPU time is counted only where it is waited for, so orphans must come to us.
    def initialize
      number = PRCTL[RUBY_PLATFORM[/\A(\w+)-linux/, 1]] or raise Error, "the benchmarks need Linux on x86-64 or Arm"
      syscall(number, SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    end

    # `command` is a shell line or an argument list.
    def measure(command, chdir:, env: {}, statuses: [0])
      Tempfile.create("bench") do |log|
        cpu_before = children_cpu
        started = now
        pid = Process.spawn(env, *command, chdir: chdir, in: File::NULL, out: log, err: log)
        status, peak, top_peak = watch(pid)
        seconds = now - started
        reap_orphans
        output = File.read(log.path, encoding: "UTF-8").scrub
        check(command, status, statuses, output)
        Reading.new(seconds: seconds, cpu_seconds: children_cpu - cpu_before, peak: peak, top_peak: top_peak,
                    status: status, output: output)
      end
    end

    private

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)
    def own_cpu = Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    def children_cpu = Process.times.then { |times| times.cutime + times.cstime }

    def check(command, status, statuses, output)
      return if statuses.include?(status.exitstatus)

      raise Error, "#{Array(command).join(" ")} failed (#{status}):\n#{output.lines.last(20).join}"
    end

    def watch(pid)
      waiter = Process.detach(pid)
      peak = top_peak = 0
      pause = SHORTEST_PAUSE
      until waiter.join(pause)
        started = own_cpu
        peak = [peak, descendants(Process.pid).sum { |each| megabytes(each, "smaps_rollup", "Pss") }].max
        top_peak = [top_peak, megabytes(pid, "status", "VmHWM")].max
        pause = [SHORTEST_PAUSE, (own_cpu - started) * PAUSE_PER_SAMPLING_SECOND].max
      end
      [waiter.value, peak, top_peak]
    end

    def reap_orphans
      deadline = now + 2
      (Process.wait(-1, Process::WNOHANG) || sleep(0.01)) while now < deadline
    rescue Errno::ECHILD
      nil
    end

    def descendants(pid)
      children = Dir["/proc/#{pid}/task/*/children"].flat_map { |list| read(list).split }
      children + children.flat_map { |child| descendants(child) }
    end

    def megabytes(pid, file, field) = read("/proc/#{pid}/#{file}")[/^#{field}:\s*(\d+)/, 1].to_i / 1024.0

    # Processes end while they are being read.
    def read(path)
      File.binread(path)
    rescue SystemCallError
      ""
    end
  end
end
