# frozen_string_literal: true

module Mutagen
  class Engine
    # Starts and stops the processes of a run, and has the reaper keep track of them.
    class Launcher
      WORKER = File.expand_path("../worker", __dir__)

      attr_reader :scratch, :reaper

      def initialize(project, scratch, show_output:)
        @project = project
        @scratch = scratch
        @show_output = show_output
        @reaper = Reaper.new(scratch)
        @lines = []
        write_entries_for_spawned_rubies
      end

      def open_line = Line.new(scratch.path(scratch.fresh_name("line"))).tap { |line| @lines << line }

      # Returns its line. What it prints goes to `log`, if one is named.
      def start(*role, within:, log: nil)
        line = open_line
        output = log || (@show_output ? :err : File::NULL)
        line.pid = Process.spawn(environment, RbConfig.ruby, "#{WORKER}/start.rb", scratch.root, line.path, *role,
                                 chdir: @project.root, in: File::NULL, %i[out err] => output, pgroup: true,
                                 unsetenv_others: true)
        Process.detach(line.pid)
        greet(line, within: within)
      end

      def greet(line, within:)
        reaper.watch(line.pid) if line.pid
        line.pid = line.await(within: within).fetch(:pid)
        reaper.watch(line.pid)
        line
      end

      def stop(line)
        return unless @lines.delete(line)

        ProcessTable.kill_group(line.pid) if line.pid
        reaper.forget(line.pid)
        line.close
      end

      def shut_down
        @lines.each(&:close)
        reaper.finish
      end

      private

      # See MutagenWorker::Spawned.invite.
      def write_entries_for_spawned_rubies
        entry = "require #{"#{WORKER}/spawned".dump}\nMutagenWorker::Spawned.join(#{scratch.root.dump})\n"
        ["spawned.rb", "lib/rubygems/defaults/ruby.rb"].each { |name| Files.write(scratch.path(name), entry) }
      end

      # The worker sets up the project's bundle itself, so it gets the environment from before any `bundle exec`.
      def environment
        @environment ||= begin
          inherited = defined?(::Bundler.original_env) ? ::Bundler.original_env : ENV.to_h
          inherited.merge("BUNDLE_GEMFILE" => @project.gemfile, "MUTAGEN" => "1", Reaper::MARK => scratch.root,
                          # Children exit without the finalizers that would remove their temporary files.
                          "TMPDIR" => scratch.path("t").tap { |folder| Dir.mkdir(folder, 0o700) },
                          "OBJC_DISABLE_INITIALIZE_FORK_SAFETY" => ("YES" if RUBY_PLATFORM.include?("darwin")),
                          # Set when a project's tests run Mutagen, under Mutagen.
                          "MUTAGEN_PARENT" => nil).compact
        end
      end
    end
  end
end
