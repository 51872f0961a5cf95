# frozen_string_literal: true

module MutagenWorker
  # Tells the controller which of the project's paths this process wrote. See Mutagen::Engine::Leftovers.
  class WriteLog
    # Taken early, so that neither a test's stubs nor our own spies see these calls.
    OPEN = IO.method(:sysopen)
    STREAM = IO.method(:for_fd)
    APPEND = File::WRONLY | File::APPEND | File::CREAT

    def initialize(places, scratch)
      @places = places
      @file = "#{scratch}/written"
      @logged = {}
    end

    def add(path)
      return if @logged.key?(path) || !@places.project?(path) || path.include?("\n")

      @logged[path] = true
      log = STREAM.call(OPEN.call(@file, APPEND))
      log.syswrite("#{@places.spell(path).delete_prefix("./")}\n")
    rescue SystemCallError
      nil # The file is then left where it is.
    ensure
      log&.close
    end
  end
end
