# frozen_string_literal: true

module Mutagen
  module Processes
    # What the operating system says of other processes: from /proc on Linux, and less exactly from `ps` elsewhere.
    module ProcessTable
      PROC = File.exist?("/proc/self/stat")
      SWEEPS = 100

      # Memory in bytes; seconds on a CPU, and seconds spent waiting for one.
      Usage = Struct.new(:memory, :cpu, :queued)

      class << self
        def alive?(pid)
          Process.kill(0, pid)
          !PROC || !File.read("/proc/#{pid}/stat").match?(/\) [ZX] /)
        rescue SystemCallError
          false
        end

        # Memory includes the process's descendants, where that is known.
        def usage(pid)
          return usage_from_ps(pid) unless PROC

          cpu, queued = read(pid, "schedstat").split.map { |nanoseconds| nanoseconds.to_f / 1e9 }
          Usage.new(memory_of(pid), cpu || 0.0, queued || 0.0)
        end

        def kill_group(group) = kill(-group)

        # With them, every process that has the mark in its environment, or that value among its limits.
        def kill_all(groups, mark:, limit:, except: nil)
          groups.each { |group| kill_group(group) }
          SWEEPS.times do
            strays = marked(mark, limit) - [*except]
            break if strays.empty?

            strays.each { |pid| kill(pid) }
            sleep 0.002
          end
        end

        private

        def kill(target)
          Process.kill(:KILL, target)
        rescue SystemCallError
          nil
        end

        def marked(mark, limit)
          pids = PROC ? Dir.children("/proc").grep(/\A\d+\z/).map(&:to_i) : []
          pids.select do |pid|
            read(pid, "environ").split("\0").include?(mark.b) || (read(pid, "limits").include?(limit) && alive?(pid))
          end
        end

        def memory_of(pid)
          children = read(pid, "task/#{pid}/children").split
          (read(pid, "status")[/^VmRSS:\s*(\d+)/, 1].to_i * 1024) + children.sum { |child| memory_of(child) }
        end

        def read(pid, name)
          File.binread("/proc/#{pid}/#{name}")
        rescue SystemCallError
          ""
        end

        def usage_from_ps(pid)
          kilobytes, time = IO.popen(["ps", "-o", "rss=,time=", "-p", pid.to_s], &:read).split
          Usage.new(kilobytes.to_i * 1024, time.to_s.split(":").inject(0.0) { |sum, part| (sum * 60) + part.to_f }, 0.0)
        end
      end
    end
  end
end
