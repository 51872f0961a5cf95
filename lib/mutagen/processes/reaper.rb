# frozen_string_literal: true

module Mutagen
  module Processes
    # A small process that ends every other one and removes the scratch folder when its pipe closes. That happens
    # when the controller is done, and also when it is killed.
    class Reaper
      SCRIPT = File.join(__dir__, "reap.rb")
      # Every worker, and all that it starts, has this variable.
      MARK = "MUTAGEN_RUN"

      def initialize(scratch)
        reader, @orders = IO.pipe
        @orders.sync = true
        @pid = Process.spawn({ "RUBYOPT" => nil }, RbConfig.ruby, "--disable-gems", SCRIPT, scratch.root, MARK,
                             in: reader, out: File::NULL, err: File::NULL, pgroup: true)
        reader.close
      end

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

      def tell(what, pid)
        @orders.write("#{what} #{pid}\n")
      rescue Errno::EPIPE
        nil # Someone killed it; the run can still give verdicts.
      end
    end
  end
end
