# frozen_string_literal: true

require "fileutils"
require "pty"
require "io/console"
require "tmpdir"
require_relative "bench"
require_relative "table"

module Bench
  # What a run's progress bar said, and when.
  class Estimates
    HEADING = ["Point", "Seconds left", "Shown", "Shown / true", "The bar"].freeze
    BAR = %r{(?:Traced )?(?<done>\d+)/(?<all>\d+),[^\e\r\n]*? about (?<number>[\d.]+) (?<unit>s|min|h) left}
    UNITS = { "s" => 1, "min" => 60, "h" => 3600 }.freeze

    def self.measure(project, arguments)
      Dir.mktmpdir("bench") do |folder|
        FileUtils.cp_r(project, "#{folder}/project", preserve: true)
        PTY.spawn({ "TERM" => "xterm" }, *MUTAGEN, "run", *arguments, chdir: "#{folder}/project") do |screen, _, pid|
          screen.winsize = [50, 250]
          writes = read(screen)
          has_verdicts = [0, 1].include?(Process.wait2(pid).last.exitstatus)
          raise Error, "the run failed:\n#{writes.last(5).map(&:last).join}" unless has_verdicts

          return new(writes)
        end
      end
    end

    def self.read(screen)
      started = Process.clock_gettime(Process::CLOCK_MONOTONIC)
      writes = []
      loop { writes << [screen.readpartial(65_536), Process.clock_gettime(Process::CLOCK_MONOTONIC) - started].reverse }
    rescue Errno::EIO, EOFError
      writes
    end

    # `writes` are the seconds since the start at which some text was shown, and that text.
    def initialize(writes)
      @seconds = writes.last.first
      @bars = writes.filter_map { |time, text| BAR.match(text)&.then { [time, _1] } }
      raise Error, "the run showed no time left" if @bars.empty?
    end

    def table
      rows = (1..9).map { |tenths| row("#{tenths}0% of the time", nearest(@seconds * tenths / 10)) }
      rows << row("Half of the mutants", half_judged) if half_judged
      Table.render(HEADING, rows)
    end

    private

    def nearest(moment) = @bars.min_by { |time, _| (time - moment).abs }

    def half_judged = @bars.find { |_, bar| !bar[0].start_with?("Traced") && bar[:done].to_i * 2 >= bar[:all].to_i }

    def row(name, (time, bar))
      shown = bar[:number].to_f * UNITS.fetch(bar[:unit])
      [name, @seconds - time, shown, shown / (@seconds - time), bar[0]]
    end
  end
end
