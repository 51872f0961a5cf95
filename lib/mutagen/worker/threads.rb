# frozen_string_literal: true

module MutagenWorker
  # Background threads, none of which a fork keeps.
  module Threads
    # These libraries notice a fork, and start their threads again.
    RESTARTING = %r{/timeout\.rb:|/concurrent/executor/}

    # Where each was started, as `path:line`.
    def self.origins
      threads = (Thread.list - [Thread.current]).reject { |thread| thread.thread_variable_get(:fork_safe) }
      threads.map { |thread| thread.inspect[%r{ (/.*:\d+) }, 1].to_s }.grep_v(RESTARTING)
    end
  end
end
