# frozen_string_literal: true

require_relative "../channel"
require_relative "../forker"
require_relative "../program"
require_relative "slot"

module MutagenWorker
  # Loads the app and its tests once, owns the run's databases, and forks the slots.
  class Boot
    def initialize(program, channel)
      @program = program
      @channel = channel
      @forker = Forker.new(program.app, channel)
    end

    def run
      before_boot
      @program.boot
      after_boot
    rescue Exception => e # rubocop:disable Lint/RescueException -- `abort` and syntax errors stop a boot too
      give_up(e)
    end

    # A fork of a standby has the boot under way, and takes these steps itself.
    def before_boot
      Process.setproctitle("mutagen boot")
      Tracer.new(@program.manifest[:probe_count]).attach(@program.setup_journal)
      @program.invite_spawned(@program.setup_journal, trace: true)
    end

    def before_source(_path) = nil

    def after_boot
      report
      while (command = @channel.receive)
        @channel.reply(obey(command))
      end
    rescue Exception => e # rubocop:disable Lint/RescueException -- the controller is to hear before the databases go
      give_up(e)
    ensure
      @program.app.release
    end

    def give_up(error) = @channel.reply(failure: @program.failure_for(error).to_h)

    private

    def report
      Process.setproctitle("mutagen boot")
      journal = @program.setup_journal
      Uses.pause { journal.write(:suite, **@program.framework.describe, libraries: libraries) }
      @program.observer.changes.seal
      @program.record_setup
      @program.observer.record_symbols(journal)
      @program.record_first_boot
      @channel.reply(threads: Threads.origins | @program.lost_threads.to_a, loaded: own_code)
    end

    def own_code
      folders = defined?(::Zeitwerk::Loader.all_dirs) ? ::Zeitwerk::Loader.all_dirs : []
      (@program.sources.asked_for.values + folders).map(&:b).select { _1.start_with?("#{@program.root}/".b) }
    end

    def libraries
      folders = [*Gem.path, *RbConfig::CONFIG.values_at("rubylibprefix", "archdir", "sitedir", "vendordir")]
      folders += Gem.loaded_specs.values.map(&:full_gem_path).grep(%r{/gems/[^/]+\z})
      folders << File.expand_path("../..", __dir__)
      folders.compact.select { |folder| File.directory?(folder) }.map { |folder| "#{File.realpath(folder)}/" }
    end

    def obey(command)
      case command
      in { provision: count } then { obstacle: @program.app.provision(count), databases: @program.app.databases? }
      in { slot: number, channel: path } then { done: start_slot(number, path) }
      end
    end

    def start_slot(number, path)
      pid = @forker.branch("slot #{number}")
      return Process.detach(pid) && nil if pid

      Slot.new(@program, Channel.new(path), number).run
    ensure
      exit!(0) unless pid
    end
  end
end
