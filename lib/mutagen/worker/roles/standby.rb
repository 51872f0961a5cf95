# frozen_string_literal: true

require_relative "../effects"
require_relative "../opening"
require_relative "boot"
require_relative "loader"

module MutagenWorker
  # For `mutagen watch`: boots as far as it can without the project's sources and tests, and waits there. Each fork
  # becomes a boot or a loader, and goes on with the code as it then is.
  class Standby
    ROLES = { "boot" => Boot, "loader" => Loader }.freeze

    def initialize(program, channel)
      @program = program
      @channel = channel
      @forker = Forker.new(program.app, channel)
      @passed = []
    end

    def run
      Process.setproctitle("mutagen standby")
      @inherited_sockets = sockets
      @program.skip_nothing
      @program.observer.before_code = method(:reach)
      Effects.listener = method(:wait)
      @program.boot
      wait
      @role.after_boot
    rescue Exception => e # rubocop:disable Lint/RescueException -- as in the roles that it takes on
      @role&.give_up(e)
    end

    private

    # A source with no probe, such as a gem's version.rb, is the same in every run. Ruby has not yet read the file, so
    # a test file's own `require`s will find that they have been done.
    def reach(path)
      text = @program.manifest[:sources][path]
      return @passed << path if text && !text.b.include?("MutagenWorker")

      unless text || @opening
        @opening = [path, Opening.requires_of(path)]
        @opening.last.each { |feature| require feature }
      end
      wait { @role.before_source(path) if text }
    end

    # Returns only in a fork.
    def wait
      return if @role

      @program.observer.before_code = Effects.listener = nil
      report
      while (command = @channel.receive)
        pid = @forker.branch(command[:role].join(" "))
        return take_role(**command).tap { yield if block_given? } unless pid

        Process.detach(pid)
        @channel.reply(ready: true)
      end
      exit!(0)
    end

    def report
      uses = Uses.drain.each { |name| Uses.note(name) }
      @program.lost_threads = Threads.origins
      @channel.reply(uses: uses.map(&:b), passed: @passed, opening: @opening, unfit: obstacle)
    end

    # A library's thread, such as the debugger's in any Rails app, is for the planner to judge, as after any boot.
    def obstacle
      own = @program.lost_threads.grep_v(%r{/gems/}).any? { |origin| origin.start_with?("#{@program.root}/") }
      return "starts a thread" if own || Thread.current != Thread.main

      "opens a socket" if (sockets - @inherited_sockets).any?
    end

    def sockets = Dir.children("/dev/fd").select { |number| File.socket?("/dev/fd/#{number}") }

    def take_role(role:, channel:, log:)
      name, *slot = role
      [STDOUT, STDERR].each { |stream| stream.reopen(log, "a").sync = true } if log # rubocop:disable Style/GlobalStdStream
      @role = ROLES.fetch(name).new(@program, Channel.new(channel), *slot.map(&:to_i))
      @program.join_run(slot.first&.to_i)
      @role.before_boot
    end
  end
end
