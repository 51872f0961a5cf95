# frozen_string_literal: true

# Shorthands that every spec has.
module ProjectHelpers
  def fixture_project(fixture, files = {}) = TempProject.new(fixture, files)
  def project_with(files) = TempProject.new(nil, files)

  # Waits until the block gives a truthy value, and gives it.
  def eventually(what, timeout: 60)
    deadline = Process.clock_gettime(Process::CLOCK_MONOTONIC) + timeout
    until (value = yield)
      raise "gave up waiting for #{what}" if Process.clock_gettime(Process::CLOCK_MONOTONIC) > deadline

      sleep 0.05
    end
    value
  end
end

RSpec::Matchers.define :exit_with do |*statuses|
  match { |result| statuses.include?(result.status) }
  failure_message { |result| "expected status #{statuses.join(" or ")}, got #{result.inspect}" }
end

RSpec::Matchers.define :show_our_backtrace do
  match { |result| result.output.match?(%r{(lib/mutagen\b\S*\.rb|exe/mutagen):\d+|panicked at}) }
  failure_message_when_negated { |result| "expected no backtrace of Mutagen's, got #{result.inspect}" }
end
