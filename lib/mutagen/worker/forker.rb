# frozen_string_literal: true

require_relative "files/open_files"

module MutagenWorker
  # All the forking and waiting in a worker. Deadlines are the controller's business.
  class Forker
    # Exit statuses of a child: whether it left its databases as it found them. Not 0, which a mutant may exit with.
    CLEAN = 97
    DIRTY = 98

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
      OpenFiles.part_from_parent
      @app.after_fork
      nil
    end

    # Waits for a child and tells the controller how it ended. Then cleans up after it on the slot, if one is given.
    def supervise(pid, slot)
      @channel.reply(child: pid)
      status = Process.wait2(pid).last
      kill_group(pid)
      @channel.reply(status.signaled? ? { signalled: Signal.signame(status.termsig) } : { exited: status.exitstatus })
      reset(slot) if slot && status.exitstatus != CLEAN && @app.databases?
      @channel.reply(ready: true)
    end

    private

    # In a fork, so that it cannot warm or dirty this process. If it fails, the next child to connect tries again.
    def reset(slot)
      pid = branch("reset #{slot}")
      pid ? Process.wait(pid) : @app.reset_slot(slot)
    ensure
      exit!(0) unless pid
    end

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
