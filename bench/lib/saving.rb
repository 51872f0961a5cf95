# frozen_string_literal: true

require "fileutils"
require "open3"
require "shellwords"
require "tmpdir"
require_relative "bench"
require_relative "table"

module Bench
  # Saves a test that kills a survivor while `mutagen watch` runs, takes it back, and so on.
  class Saving
    HEADING = ["From saving the test", "Median, seconds", "Least", "Most", "Times the plain run"].freeze

    # It works in a copy of the project.
    def self.table(project, arguments:, rounds:, **tests)
      Dir.mktmpdir("bench") do |folder|
        FileUtils.cp_r(project, "#{folder}/project", preserve: true)
        new("#{folder}/project", **tests).table(arguments, rounds)
      end
    end

    def initialize(root, test:, better:, plain:)
      @root = root
      @path = File.join(root, test)
      @versions = [better, File.binread(@path)]
      @plain = "#{plain} #{test.shellescape}"
    end

    def table(arguments, rounds)
      # As in a checkout that is in use, the project's own caches are warm.
      plain_run
      times = watching(arguments) { Array.new(rounds) { one_round } }.transpose
      plain = Bench.median(times.last)
      rows = ["To the kill", "To the end of the round", "A plain run of that file"].zip(times)
      Table.render(HEADING, rows.map { |name, all| [name, Bench.median(all), *all.minmax, Bench.median(all) / plain] })
    end

    private

    def now = Process.clock_gettime(Process::CLOCK_MONOTONIC)

    def watching(arguments)
      IO.popen([*MUTAGEN, "watch", *arguments], chdir: @root, in: File::NULL, err: %i[child out]) do |output|
        @output = output
        follow_round
        yield
      ensure
        Process.kill("INT", output.pid)
        output.read
      end
    end

    # Nothing else runs beside the plain run: the watcher has finished, and no file that it heeds changes.
    def one_round
      better, original = @versions
      saved = now.tap { File.binwrite(@path, better) }
      killed = follow_round or raise Error, "the better test killed no survivor"
      times = [killed - saved, now - saved, plain_run]
      File.binwrite(@path, original)
      times.tap { follow_round }
    end

    # Returns when the first kill was shown, if any was.
    def follow_round
      lines = []
      killed = nil
      while (line = @output.gets) && !line.start_with?("Waiting for")
        lines << line
        killed ||= now if line.start_with?("Killed  ")
        return killed if line.end_with?("Watching.\n")
      end
      raise Error, "mutagen watch did not finish a round:\n#{lines.last(20).join}"
    end

    def plain_run
      started = now
      output, status = Open3.capture2e(@plain, chdir: @root)
      status.success? ? now - started : raise(Error, "#{@plain} failed:\n#{output.lines.last(20).join}")
    end
  end
end
