# frozen_string_literal: true

module MutagenWorker
  # Runs a few tests in a process that will fork children, so that they start warm. It has TestRun's callbacks.
  class Priming
    def self.call(framework, tests)
      failure = catch(:priming_failed) { framework.run(tests, new) && nil }
      raise Program::Failed, failure if failure
    end

    def stopped? = false

    def started(_test) = nil

    # A test that has failed may have left anything behind.
    def finished(failure, **) = failure ? hook_failed(failure) : false

    def hook_failed(failure) = throw(:priming_failed, failure)

    def group(_tests) = yield

    def sharing(_objects) = nil
  end
end
