# frozen_string_literal: true

# Runs `mutagen watch` in a project, with no terminal, and follows its rounds.
class Watcher
  ROUND_END = /Watching\.$|^Waiting for that to be mended\.$/

  attr_reader :command

  def initialize(project, *arguments, env: {})
    @project = project
    @scratch = TempProject.new
    @command = project.start("watch", *arguments, env: env.merge("TMPDIR" => @scratch.root))
    @read = 0
  end

  # What it prints from the last call to the end of a round, or of one whose output includes the text.
  def round(including = "")
    3600.times do
      news = command.stdout[@read..]
      return news.tap { @read += news.size } if news.partition(including).last.match?(ROUND_END)
      break unless command.running?

      sleep 0.05
    end
    raise "no round ended with #{including.inspect}:\n#{command.stdout}\n--- stderr\n#{command.stderr}"
  end

  def report = JSON.parse(@project.read("mutagen-results/report.json"))

  def temporary_files = Dir.children(@scratch.root)

  # Those that work in the project's folder.
  def processes
    Dir["/proc/[0-9]*"].select do |entry|
      File.readlink("#{entry}/cwd") == @project.root
    rescue SystemCallError
      false
    end
  end

  def interrupt
    command.signal("INT") if command.running?
    command.wait
  end
end
