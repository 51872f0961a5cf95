# frozen_string_literal: true

module Mutagen
  # Ends a command with a message and an exit status, and no backtrace.
  class Error < StandardError
    def status = 4

    # The operating system's words for a failure, without the C function and path that Ruby appends.
    def self.reason(error) = error.is_a?(SystemCallError) ? error.class.new.message : error.message
  end

  # A bad flag, configuration, target, ref or input file.
  class UsageError < Error
    def status = 2
  end

  # The sources that were asked for have syntax errors.
  class Unparsed < UsageError
  end

  # The time limit came before the mutants could be chosen.
  class OutOfTime < Error
    def status = 1
  end

  # The project does not boot, has no tests, or its tests fail unmutated.
  class ProjectError < Error
    def status = 3
  end

  # Some tests fail unmutated. What to do about it depends on whether they do without Mutagen.
  class FailingTests < ProjectError
    attr_reader :files

    def initialize(message, files)
      super(message)
      @files = files
    end
  end

  # Mutagen's own fault.
  class InternalError < Error
  end
end
