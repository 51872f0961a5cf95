# frozen_string_literal: true

module MutagenWorker
  # A worker's line to the controller: commands in, replies out. Named pipes, since a forked slot needs one too.
  class Channel
    def initialize(path)
      @commands = File.open("#{path}.commands", "rb")
      @replies = File.open("#{path}.replies", File::WRONLY | File::NONBLOCK).binmode
      @replies.sync = true
      reply(pid: Process.pid)
    end

    # Nil once the controller is gone.
    def receive
      Marshal.load(@commands) # rubocop:disable Security/MarshalLoad -- only the controller writes here
    rescue EOFError
      nil
    end

    def reply(message) = @replies.write(Marshal.dump(message))

    def close
      @commands.close
      @replies.close
    end
  end
end
