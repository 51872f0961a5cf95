# frozen_string_literal: true

module Mutagen
  module Processes
    # One job: carries out tasks one at a time, on its slot or on a loader, starting either when it is needed.
    class Job
      attr_reader :number, :tests_traced

      def initialize(number, launcher:, boot:, settings:)
        @number = number
        @launcher = launcher
        @scratch = launcher.scratch
        @boot = boot
        @settings = settings
        @patience = settings.boot_timeout
        @hosts = {}
        @tests_traced = 0
        @begun = Processes.now
      end

      # Returns the child's journal, and how it ended. `spliced` has the path and the code of each edited file.
      def carry_out(task, spliced)
        @begun = Processes.now
        ending = begin
          run(task, spliced)
        rescue Channel::Broken => e
          dismiss(task[:host])
          { lost: e.message }
        end
        journal = @scratch.take(journal_name)
        @tests_traced += finished_in(journal) if task[:trace]
        @scratch.check_space unless journal.include?('{"done"')
        [journal, ending]
      end

      # How many tests its present task has finished, and in how many seconds.
      def underway
        [finished_in(@scratch.read(journal_name)), Processes.now - @begun]
      rescue Errno::ENOENT
        [0, 0.0]
      end

      # Starts the slot. Returns where its background threads were started, and what its forks would share.
      def start
        @launcher.undo.around_hooks { host("slot") }
        @slot_facts
      rescue Channel::Broken
        @scratch.check_space
        raise
      end

      def warm
        @warm = true
        @hosts.key?("slot") ? warm_up(@hosts["slot"]) : host("slot")
      rescue Channel::Broken
        dismiss("slot")
        host("slot")
      end

      # Returns whether the tests passed, and the journal.
      def prime(tests)
        @priming = { prime: tests, journal: @scratch.path("priming-#{number}") }
        [host("primed") && true, @scratch.take("priming-#{number}")]
      rescue Channel::Broken
        dismiss("primed")
        [false, ""]
      end

      # Before another boot.
      def reset
        @hosts.each_key.to_a.each { |kind| dismiss(kind) }
        @warm = false
      end

      def dismiss_slots = %w[primed slot].each { |kind| dismiss(kind) }

      # Runs the suite's last hooks, and returns their journal. They fail for want of tests as often as not, so only
      # what they ran matters.
      def finish
        dismiss("primed")
        # One slot must run them, even if fresh processes have taken the place of all.
        host("slot") if @warm && number.zero?
        @hosts["slot"]&.ask({ finish: @scratch.path(journal_name) }, within: @patience)
        @scratch.take(journal_name)
      rescue Channel::Broken
        @scratch.take(journal_name)
      ensure
        dismiss("slot")
      end

      private

      def journal_name = "journal-#{number}"

      def finished_in(journal) = journal.scan('{"finished"').size

      def run(task, spliced)
        sleep task[:delay]
        # A fresh process runs the suite's hooks, which may want a port that the slot holds.
        dismiss_slots if task[:host] == "fresh"
        host(task[:host])
        @launcher.undo.around_task(from_scratch: task[:from_scratch]) do |changes|
          supervise(task, start_child(task.merge(changes: changes), spliced))
        end
      end

      def start_child(task, spliced)
        command = { task: for_worker(task, spliced) }
        reply = host(task[:host]).ask(command, within: @patience)
        return reply.fetch(:child) unless reply[:too_late]

        dismiss(task[:host])
        start_child(task, spliced)
      end

      def for_worker(task, spliced)
        splices = spliced.each_with_index.to_h do |(path, code), index|
          [path.b, @scratch.write("spliced-#{number}-#{index}.rb", code)]
        end
        task.merge(journal: @scratch.path(journal_name), splices: splices,
                   pause: task[:host] == "fresh" ? :start : task[:file]&.b)
      end

      def supervise(task, pid)
        channel = @hosts.fetch(task[:host])
        @launcher.reaper.watch(pid)
        watch(channel, pid, task).tap { channel.await(within: @patience) }
      ensure
        ProcessTable.kill_group(pid)
        @launcher.reaper.forget(pid)
      end

      def watch(channel, pid, task)
        watchdog = Watchdog.new(pid, @scratch.path(journal_name),
                                deadline: task[:deadline], memory_limit: (@settings.memory_limit unless task[:trace]))
        until (ending = channel.poll)
          next unless (ending = watchdog.check)

          ProcessTable.kill_group(pid)
          channel.await(within: @patience)
          break
        end
        ending
      end

      def host(kind)
        @hosts.fetch(kind) do
          case kind
          when "primed" then start_primed
          when "slot" then start_slot
          else start_loader(kind)
          end
        end
      end

      def start_primed
        dismiss("slot") unless host("slot").alive?
        channel = @hosts["primed"] = @launcher.open_channel
        slot = host("slot")
        @launcher.undo.around_task do |changes|
          slot.ask(@priming.merge(channel: channel.path, changes: changes), within: @patience)
          @launcher.greet(channel, within: @patience).tap { channel.await(within: @patience) }
        end
      end

      def start_slot
        channel = @hosts["slot"] = @boot.fork_slot(number)
        @slot_facts = channel.await(within: @patience)
        warm_up(channel) if @warm
        channel
      end

      def warm_up(channel) = channel.ask({ warm: true }, within: @patience)

      def start_loader(kind)
        @hosts[kind] = @launcher.start("loader", number.to_s, within: @patience, fresh: kind == "fresh")
      end

      def dismiss(kind) = @launcher.stop(@hosts.delete(kind))
    end
  end
end
