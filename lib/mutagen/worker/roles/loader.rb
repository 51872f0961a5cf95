# frozen_string_literal: true

require_relative "../channel"
require_relative "../loading/autoloads"
require_relative "../loading/pauses"
require_relative "../program"
require_relative "child"

module MutagenWorker
  # Boots the project again, slowly: it pauses before the file that a task names and forks a child there, which
  # loads the spliced file and finishes the boot. A child forked before anything has loaded is a fresh process.
  class Loader
    def initialize(program, channel, number)
      @program = program
      @channel = channel
      @number = number
      @forker = Forker.new(program.app, channel)
      @pauses = Pauses.new(channel)
    end

    def run
      before_boot
      @program.boot(@number)
      after_boot
    rescue Exception => e # rubocop:disable Lint/RescueException -- a mutant can break loading in any way
      give_up(e)
    end

    # A fork of a standby has the boot under way, and takes these steps itself.
    def before_boot
      Process.setproctitle("mutagen loader #{@number}")
      Switch.new(@program.manifest[:method_probes]).attach(nil)
      @program.sources.before_load = method(:before_source)
      pause(Pauses::START)
    end

    def before_source(path) = pause(path)

    def after_boot
      @program.in_slot(@number) { warm_and_test }
      @child.leave
    end

    def give_up(error)
      @child ? @child.abandon(error) : @channel.reply(failure: @program.failure_for(error).to_h)
    end

    private

    def warm_and_test
      @entered = true
      catch(:forked) { @program.warm { throw :forked if @child } } unless @child
      pause(Pauses::FINISH)
      @child.run_tests(rebooted: true)
      # The suite's last hooks may remove files that this loader made for all its children.
      @child.leave unless @child.fresh?
    end

    # Returns in a child, or when the next task needs a later point of the boot.
    def pause(point)
      return if @child

      @checkpoint_taken = false
      @autoloads = nil
      @pauses.at(point) do |task|
        carry_out(task)
        break if @child
      end
    end

    def carry_out(task)
      @program.observer.changes.seal
      checkpoint
      prepare_in_mid_boot unless task[:pause] == Pauses::START
      pid = @forker.branch("child #{task[:title]}")
      return @forker.supervise(pid, (@number if @entered)) if pid

      @child = Child.new(@program, task, @number)
      @autoloads&.restore
      @child.start
    end

    def prepare_in_mid_boot
      @autoloads ||= Autoloads.new
      precompile
    end

    def precompile
      return if @precompiled

      @precompiled = true
      @program.sources.precompile(@program.first_boot[:files])
      3.times { GC.start }
    end

    def checkpoint
      @program.app.checkpoint(@number) if @entered && !@checkpoint_taken
      @checkpoint_taken = true
    end
  end
end
