# frozen_string_literal: true

module Mutagen
  class Engine
    # One job: carries out orders one at a time, on its slot or on a loader, starting either when it is needed.
    class Lane
      attr_reader :number

      def initialize(number, launcher:, boot:, planner:, settings:)
        @number = number
        @launcher = launcher
        @scratch = launcher.scratch
        @boot = boot
        @planner = planner
        @settings = settings
        @patience = settings.boot_timeout
        @hosts = {}
      end

      # Returns the child's journal, and how it ended.
      def carry_out(order)
        ending = begin
          supervise(order, start_child(order))
        rescue Line::Broken => e
          dismiss(order[:host])
          { lost: e.message }
        end
        journal = @scratch.take(journal_name)
        @scratch.check_space unless journal.include?('{"done"')
        [journal, ending]
      end

      # Starts the slot. Returns where its background threads were started.
      def start = host("slot") && @threads

      def warm
        @warm = true
        @hosts.key?("slot") ? warm_up(@hosts["slot"]) : host("slot")
      rescue Line::Broken
        dismiss("slot")
        host("slot")
      end

      # Returns whether the tests passed.
      def prime(tests, journal)
        @priming = { prime: tests, journal: journal }
        host("primed") && true
      rescue Line::Broken
        dismiss("primed")
        false
      end

      def dismiss_slots = %w[primed slot].each { |kind| dismiss(kind) }

      # Runs the suite's last hooks. They fail for want of tests as often as not, so only what they ran matters.
      def finish(journal)
        dismiss("primed")
        # One slot must run them, even if fresh processes have taken the place of all.
        host("slot") if @warm && number.zero?
        @hosts["slot"]&.ask({ finish: journal }, within: @patience)
      rescue Line::Broken
        nil
      ensure
        dismiss("slot")
      end

      private

      def journal_name = "journal-#{number}"

      def start_child(order)
        # A fresh process runs the suite's hooks, which may want a port that the slot holds.
        dismiss_slots if order[:host] == "fresh"
        command = { order: for_worker(order) }
        reply = host(order[:host]).ask(command, within: @patience)
        return reply.fetch(:child) unless reply[:too_late]

        dismiss(order[:host])
        start_child(order)
      end

      def for_worker(order)
        file = order[:file]&.b
        code = order[:splice] && @scratch.write("spliced-#{number}.rb", @planner.core.spliced(order[:splice]))
        order.merge(journal: @scratch.path(journal_name), splice: code && [file, code],
                    pause: order[:host] == "fresh" ? :start : file)
      end

      def supervise(order, pid)
        line = @hosts.fetch(order[:host])
        @launcher.reaper.watch(pid)
        watch(line, pid, order).tap { line.await(within: @patience) }
      ensure
        ProcessTable.kill_group(pid)
        @launcher.reaper.forget(pid)
      end

      def watch(line, pid, order)
        watchdog = Watchdog.new(pid, @scratch.path(journal_name),
                                deadline: order[:deadline], memory_limit: (@settings.memory_limit unless order[:trace]))
        until (ending = line.poll)
          next unless (ending = watchdog.check)

          ProcessTable.kill_group(pid)
          line.await(within: @patience)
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
        line = @hosts["primed"] = @launcher.open_line
        host("slot").ask(@priming.merge(channel: line.path), within: @patience)
        @launcher.greet(line, within: @patience).tap { line.await(within: @patience) }
      end

      def start_slot
        line = @hosts["slot"] = @boot.fork_slot(number)
        @threads = line.await(within: @patience).fetch(:threads)
        warm_up(line) if @warm
        line
      end

      def warm_up(line) = line.ask({ warm: true }, within: @patience)

      def start_loader(kind) = @hosts[kind] = @launcher.start("loader", number.to_s, within: @patience)

      def dismiss(kind) = @launcher.stop(@hosts.delete(kind))
    end
  end
end
