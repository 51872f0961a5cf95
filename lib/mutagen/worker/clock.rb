# frozen_string_literal: true

module MutagenWorker
  # Real time. The method is taken before user code loads, since Timecop and mocks replace it.
  module Clock
    READ = Process.method(:clock_gettime)
    WALL = Process::CLOCK_MONOTONIC
    CPU = Process::CLOCK_PROCESS_CPUTIME_ID

    def self.now = READ.call(WALL)

    def self.cpu = READ.call(CPU)
  end
end
