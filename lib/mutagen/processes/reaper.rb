# frozen_string_literal: true

module Mutagen
  module Processes
    # A small process that ends every other one and removes the scratch folder when its pipe closes. That happens
    # when the controller is done, and also when it is killed.
    class Reaper
      SCRIPT = File.join(__dir__, "reap.rb")
      # Every worker, and all that it starts, has this variable.
      MARK = "MUTAGEN_RUN"

      # A process can leave its group and drop its environment, but it seldom touches Linux's limit on real-time
      # scheduling. So a huge value there, drawn from the scratch folder's name, marks it too.
      LIMITS = ((2**61)...(2**62))

      def initialize(scratch)
        @limit = Random.new(scratch.root.unpack1("H*").hex).rand(LIMITS)
        reader, @orders = IO.pipe
        @orders.sync = true
        @pid = Process.spawn({ "RUBYOPT" => nil }, RbConfig.ruby, "--disable-gems", SCRIPT, scratch.root, MARK,
                             @limit.to_s, in: reader, out: File::NULL, err: File::NULL, pgroup: true)
        reader.close
      end

      # For Process.spawn.
      def spawn_options = { pgroup: true, **(may_mark? ? { rlimit_rttime: [@limit, Process::RLIM_INFINITY] } : {}) }

      def watch(group) = tell("watch", group)

      def forget(group) = tell("forget", group)

      # Lets the process end by itself first, as it has databases to drop.
      def spare(pid) = tell("spare", @spared = pid)

      # It is to outlive the run.
      def keep(pid) = tell("keep", pid)

      def spares?(pid) = @spared == pid

      def finish
        @orders.close
        Process.wait(@pid)
      end

      private

      # Some sandboxes let it be read, but not set.
      def may_mark?
        return false unless defined?(Process::RLIMIT_RTTIME)

        Process.getrlimit(:RTTIME).tap { |limits| Process.setrlimit(:RTTIME, *limits) }.last == Process::RLIM_INFINITY
      rescue SystemCallError
        false
      end

      def tell(what, pid)
        @orders.write("#{what} #{pid}\n")
      rescue Errno::EPIPE
        nil # Someone killed it; the run can still give verdicts.
      end
    end
  end
end
