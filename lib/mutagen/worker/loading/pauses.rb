# frozen_string_literal: true

module MutagenWorker
  # Where a loader's boot stops for its tasks. A task names the point that it needs: the start, or a file that is about
  # to load. One whose file never loads is served at the end. A boot cannot go back.
  class Pauses
    START = :start
    FINISH = :finish

    def initialize(channel)
      @channel = channel
      @passed = {}
    end

    # Yields each task that wants this point, and returns once the next task wants a later one.
    def at(point)
      return if @passed[point]

      while wanted == point || @passed[wanted] || point == FINISH
        task = @waiting
        @waiting = nil
        @passed[task[:pause]] ? @channel.reply(too_late: true) : yield(task)
      end
      @passed[point] = true
    end

    private

    def wanted = (@waiting ||= (@channel.receive || exit!(0))[:task])[:pause]
  end
end
