# frozen_string_literal: true

require_relative "loading/sources"
require_relative "probes/observer"
require_relative "probes/switch"
require_relative "probes/tracer"

module MutagenWorker
  # Carries the trace, or the active mutant, into any Ruby that the project spawns.
  module Spawned
    VARIABLE = "MUTAGEN_PARENT"

    class << self
      # In the parent. The controller has put two files that call `join` in the scratch folder: one for RUBYOPT, and
      # one that RubyGems finds on RUBYLIB, since a `-r` on the command line comes before those of RUBYOPT.
      def invite(scratch, journal, task, home)
        order = task.slice(:trace, :switches, :splices, :changes).merge(journal: journal.path, home: home)
        message = [Marshal.dump(order)].pack("m0")
        environments.each do |environment|
          environment[VARIABLE] = message
          put_first(environment, "RUBYOPT", "-r#{scratch}/spawned.rb", " ")
          put_first(environment, "RUBYLIB", "#{scratch}/lib", File::PATH_SEPARATOR)
        end
      end

      # In the spawned Ruby.
      def join(scratch)
        return unless ENV.key?(VARIABLE) && MutagenWorker.recorder.nil?

        # rubocop:disable Security/MarshalLoad -- both come from this run
        task = Marshal.load(ENV.fetch(VARIABLE).unpack1("m0"))
        manifest = Marshal.load(File.binread("#{scratch}/manifest"))
        # rubocop:enable Security/MarshalLoad
        journal = Journal.new(task[:journal])
        sources = Sources.new(manifest[:sources])
        sources.before_load = ->(_path) { keep_lockfile } unless task[:trace]
        sources.splice(task[:splices], journal) unless task[:trace]
        recorder_for(task, manifest).attach(journal, spawned: true)
        observe(manifest, scratch, sources, task)
        join_slot(scratch, manifest)
      end

      private

      def observe(manifest, scratch, sources, task)
        Uses.testing = true
        observer = Observer.new(manifest, scratch, sources, home: task[:home])
        observer.changes.start(**task[:changes]) if task[:changes]
        observer.watch_main_script
      end

      def join_slot(scratch, manifest)
        return unless manifest[:databases] && ENV.key?("MUTAGEN_WORKER")

        require_relative "rails/app"
        app = Rails::App.new(root: manifest[:root], scratch: scratch, token: manifest[:token])
        app.join_slot(Integer(ENV.fetch("MUTAGEN_WORKER")))
      end

      # Bundler.with_unbundled_env goes back to a copy of the environment from before Bundler loaded.
      def environments = defined?(::Bundler::ORIGINAL_ENV) ? [ENV, ::Bundler::ORIGINAL_ENV] : [ENV]

      # A gemspec may be loading a mutated version, which Bundler would write there.
      def keep_lockfile
        ::Bundler::Definition.no_lock = true if defined?(::Bundler::Definition)
      end

      def put_first(environment, name, item, separator)
        value = environment[name].to_s
        environment[name] = [item, value].reject(&:empty?).join(separator) unless value.include?(item)
      end

      def recorder_for(task, manifest)
        return Tracer.new(manifest[:probe_count]) if task[:trace]

        Switch.new(manifest[:method_probes]).tap { |switch| switch.activate(task[:switches]) }
      end
    end
  end
end
