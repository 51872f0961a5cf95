# frozen_string_literal: true

module MutagenWorker
  # All the forking and waiting in a worker. Deadlines are the controller's business.
  class Forker
    # The exit status of a child that left its databases as it found them.
    CLEAN = 0
    DIRTY = 1

    def initialize(app, channel)
      @app = app
      @channel = channel
    end

    # As Process.fork with no block. The new process leads its own group, so that it can be killed with all it starts.
    def branch(title)
      @app.before_fork
      pid = Process.fork
      return lead_group(pid) if pid

      Process.setpgid(0, 0)
      @channel.close
      Process.setproctitle("mutagen #{title}")
      @app.after_fork
      nil
    end

    # Waits for a child, and gives the reply that tells the controller how it ended.
    def supervise(pid)
      @channel.reply(child: pid)
      status = Process.wait2(pid).last
      kill_group(pid)
      { exit_status: status.exitstatus, signal: status.termsig && Signal.signame(status.termsig) }
    end

    # Runs database upkeep where it cannot warm or dirty this process. Raises if the block did.
    def aside
      pid = branch("upkeep")
      unless pid
        begin
          yield
          exit!(0)
        ensure
          exit!(1)
        end
      end
      raise "the slot's databases could not be reset" unless Process.wait2(pid).last.success?
    end

    private

    # Both sides set the group, as either may run first.
    def lead_group(pid)
      Process.setpgid(pid, pid)
      pid
    rescue SystemCallError
      pid
    end

    def kill_group(pid)
      Process.kill(:KILL, -pid)
    rescue SystemCallError
      nil
    end
  end
end
