# frozen_string_literal: true

module Mutagen
  module Processes
    # A worker that has booted up to the project's own code, and outlives a run. Later runs fork their boots and loaders
    # from it. It cannot be told of another scratch folder or token, so they all have the same.
    class Standby
      attr_reader :token
      # How long it took to get there, which a process that is not forked from it will need too.
      attr_reader :seconds

      def initialize
        @home = Scratch.new
        @reaper = Reaper.new(@home)
        @token = Random.bytes(4).unpack1("H*")
        @turn = Mutex.new
        @seconds = 0.0
      end

      # For one run at a time, whose reaper removes it.
      def new_scratch = Scratch.new(@home.path("r"))

      # That of the run under way.
      def change_log = @home.read("r/changes")

      def alive? = !@channel.nil? && @channel.alive?

      def pid = @channel&.pid

      # Returns what it has found (see MutagenWorker::Standby), or nil if it failed. An ordinary boot will say why.
      def start(launcher, within:)
        stop
        found = try(launcher, within)
        found = try(launcher, within) if found&.fetch(:stop)
        found && found[:stop] ? found.merge(unfit: "cannot be paused between files") : found
      end

      # Whether a worker with that role will greet on the channel.
      def fork(channel, role, log:, within:)
        @turn.synchronize { alive? && ask({ role: role, channel: channel.path, log: log, tmpdir: @home.root }, within) }
      end

      def close
        stop
        @reaper.finish
      end

      private

      # One that has gone too far names the file before which the next is to stop.
      def try(launcher, within)
        started = Processes.now
        channel = Channel.new(@home.path(@home.fresh_name("channel")))
        found = launcher.launch(channel, "standby", within: within).ask({ stop: @stop }, within: within)
        @stop = found[:stop] || @stop
        adopt(launcher, channel, Processes.now - started) unless found[:unfit] || found[:stop]
        found
      rescue Channel::Broken
        nil
      ensure
        discard(channel) unless channel.equal?(@channel)
      end

      def adopt(launcher, channel, seconds)
        @reaper.watch(channel.pid)
        launcher.reaper.keep(channel.pid)
        @channel = channel
        @seconds = seconds
      end

      # A job's thread must not be killed with the answer unread.
      def ask(command, within)
        Thread.handle_interrupt(Object => :never) { @channel.ask(command, within: within) } && true
      rescue Channel::Broken
        stop
        false
      end

      def stop
        discard(@channel)
        @channel = nil
        @seconds = 0.0
      end

      def discard(channel)
        ProcessTable.kill_group(channel.pid) if channel&.pid
        @reaper.forget(channel&.pid)
        channel&.close
      end
    end
  end
end
