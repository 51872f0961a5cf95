# frozen_string_literal: true

require "fileutils"
require "tmpdir"

class Oracle
  # Where one job works: every run of the plain suite gets a new copy of the project.
  class Workbench
    # `kind` is :green, :red or :endless.
    Outcome = Struct.new(:kind, :detail, :tail) do
      def to_s = "#{kind} (#{detail})"
    end

    UNMUTATED_TIMEOUT = 3600

    def initialize(root, suite)
      @root = root
      @suite = suite
    end

    # The run without an edit, which every other is compared with.
    def unmutated
      @unmutated ||= in_copy { |copy| @suite.run(copy, timeout: UNMUTATED_TIMEOUT) }.tap do |run|
        raise Error, "the unmutated suite is not green:\n#{run.tail}" unless run.ending&.success?
      end
    end

    def run(edit, timeout:)
      run = in_copy do |copy|
        write(edit, copy)
        @suite.run(copy, timeout: timeout)
      end
      Outcome.new(*classify(run), run.tail)
    end

    private

    def in_copy
      Dir.mktmpdir("oracle") do |folder|
        copy = File.join(File.realpath(folder), File.basename(@root))
        FileUtils.cp_r(@root, copy)
        @suite.prepare(copy)
        yield copy
      end
    end

    def write(edit, copy)
      path = File.realpath(edit.file, copy)
      raise Error, "#{edit.file} leads out of the project" unless path.start_with?("#{copy}/")

      File.binwrite(path, edit.apply(File.binread(path)))
      # Bootsnap takes a file of the same size and second for unchanged.
      File.utime(Time.now, Time.now + 2, path)
    rescue Errno::ENOENT
      raise Error, "#{edit.file} is in the report but not in the project"
    end

    def classify(run)
      return [:endless, "stopped after #{run.seconds.round} s"] unless run.ending
      return [:red, run.ending.to_s.sub(/\Apid \d+ /, "")] unless run.ending.success?
      return [:red, "exit 0 before its tests had finished"] if cut_short?(run)

      [:green, "exit 0"]
    end

    def cut_short?(run) = unmutated.notes.tally.any? { |note, count| run.notes.count(note) < count }
  end
end
