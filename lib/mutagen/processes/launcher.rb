# frozen_string_literal: true

module Mutagen
  module Processes
    # Starts and stops the processes of a run, and has the reaper keep track of them.
    class Launcher
      WORKER = File.expand_path("../worker", __dir__)
      # The descriptor on which a mutant's child finds the user's terminal. See MutagenWorker::Child.
      SHOWN_OUTPUT = 9

      attr_reader :scratch, :reaper, :undo

      def initialize(project, scratch, show_output:, standby: nil)
        @project = project
        @scratch = scratch
        @show_output = show_output
        @reaper = Reaper.new(scratch)
        @standby = standby
        @reaper.keep(standby.pid) if standby&.alive?
        @undo = Undo.new(scratch)
        @channels = []
        write_entries_for_spawned_rubies
      end

      def open_channel = Channel.new(scratch.path(scratch.fresh_name("channel"))).tap { |channel| @channels << channel }

      # Returns its channel. What it prints goes to `log`, if one is named. A `fresh` one is never a fork.
      def start(*role, within:, log: nil, fresh: false)
        channel = open_channel
        return greet(channel, within: within) if !fresh && @standby&.fork(channel, role, log: log, within: within)

        launch(channel, *role, within: within, log: log)
      end

      def launch(channel, *role, within:, log: nil)
        streams = { in: File::NULL, %i[out err] => log || File::NULL, **(@show_output ? { SHOWN_OUTPUT => :err } : {}) }
        channel.pid = Process.spawn(environment, RbConfig.ruby, "#{WORKER}/start.rb", scratch.root, channel.path, *role,
                                    chdir: @project.root, unsetenv_others: true, **reaper.spawn_options, **streams)
        Process.detach(channel.pid)
        greet(channel, within: within)
      end

      def greet(channel, within:)
        reaper.watch(channel.pid) if channel.pid
        channel.pid = channel.await(within: within).fetch(:pid)
        reaper.watch(channel.pid)
        channel
      end

      def stop(channel)
        return unless @channels.delete(channel)

        ProcessTable.kill_group(channel.pid) if channel.pid
        reaper.forget(channel.pid)
        channel.close
      end

      def shut_down
        @channels.each(&:close)
        @channels.each { |channel| ProcessTable.kill_group(channel.pid) if channel.pid && !reaper.spares?(channel.pid) }
        undo.everything
      ensure
        reaper.finish
      end

      private

      # See MutagenWorker::Spawned.invite.
      def write_entries_for_spawned_rubies
        entry = "require #{"#{WORKER}/spawned".dump}\nMutagenWorker::Spawned.join(#{scratch.root.dump})\n"
        ["spawned.rb", "lib/rubygems/defaults/ruby.rb"].each { |name| Files.write(scratch.path(name), entry) }
      end

      def environment
        @environment ||= @project.environment.merge(
          "MUTAGEN" => "1", Reaper::MARK => scratch.root,
          # Children exit without the finalizers that would remove their temporary files.
          "TMPDIR" => scratch.path("t").tap { |folder| Dir.mkdir(folder, 0o700) },
          "OBJC_DISABLE_INITIALIZE_FORK_SAFETY" => ("YES" if RUBY_PLATFORM.include?("darwin")),
          # Set when a project's tests run Mutagen, under Mutagen.
          "MUTAGEN_PARENT" => nil
        ).compact
      end
    end
  end
end
