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
    FILE_FRAMES = ["<top (required)>", "<main>", "<compiled>"].freeze
    # The configuration and the test helpers, which are loaded by name.
    NEVER_AUTOLOADED = %r{\A(?:.*/)?config/|\A(?:spec|test)/[^/]+\z}n
    WORKER = File.expand_path("..", __dir__)

    def initialize(program, channel)
      @program = program
      @channel = channel
      @forker = Forker.new(program.app, channel)
      @passed = []
    end

    def run
      Process.setproctitle("mutagen standby")
      @stop = @channel.receive[:stop]
      @inherited_sockets = sockets
      @program.skip_nothing
      @program.observer.before_load = method(:reach)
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
    def reach(path, is_code)
      return path == @stop && wait unless is_code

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

      @program.observer.before_load = Effects.listener = nil
      report
      while (command = @channel.receive)
        pid = branch(**command)
        return block_given? ? yield : nil unless pid

        Process.detach(pid)
        @channel.reply(ready: true)
      end
      exit!(0)
    end

    def report
      uses = Uses.drain.each { |name| Uses.note(name) }
      @program.lost_threads = Threads.origins
      @channel.reply(uses: uses.map(&:b), passed: @passed, opening: @opening, unfit: obstacle, stop: outer_file)
    end

    # A fork forgets the constants of an autoload that is under way, and nothing tells an autoload from a `require`. So
    # a standby that is in the middle of such a file gives way to one that stops before it.
    def outer_file
      files = caller_locations.reverse.select { FILE_FRAMES.include?(_1.label) }.filter_map { _1.absolute_path&.b }
      root = "#{@program.root}/".b
      files.find do |file|
        @program.sources.asked_for.value?(file) && !file.start_with?(WORKER.b) && file != @opening&.first &&
          !(file.start_with?(root) && file.delete_prefix(root).match?(NEVER_AUTOLOADED))
      end
    end

    # A library's thread, such as the debugger's in any Rails app, is for the planner to judge, as after any boot.
    def obstacle
      own = @program.lost_threads.grep_v(%r{/gems/}).any? { |origin| origin.start_with?("#{@program.root}/") }
      return "starts a thread" if own || Thread.current != Thread.main
      return "starts a process" if SharedState.rubies.any?

      "opens a socket" if (sockets - @inherited_sockets).any?
    end

    def sockets = Dir.children("/dev/fd").select { |number| File.socket?("/dev/fd/#{number}") }

    # A gem's hook for forks may make a temporary file, which must last as long as this process.
    def branch(role:, channel:, log:, tmpdir:)
      of_the_run = ENV.fetch("TMPDIR", nil)
      ENV["TMPDIR"] = tmpdir
      pid = @forker.branch(role.join(" "))
      ENV["TMPDIR"] = of_the_run
      take_role(role, channel, log) unless pid
      pid
    end

    def take_role(role, channel, log)
      name, *slot = role
      [STDOUT, STDERR].each { |stream| stream.reopen(log, "a").sync = true } if log # rubocop:disable Style/GlobalStdStream
      @role = ROLES.fetch(name).new(@program, Channel.new(channel), *slot.map(&:to_i))
      @program.join_run(slot.first&.to_i)
      @role.before_boot
    end
  end
end
