# frozen_string_literal: true

# The project of the cache specs, which notes each boot outside its own folder.
class Ledger
  # A copy of the project with the cache of one full run.
  def self.warm = new((@warm ||= new(TempProject.new("ledger")).tap(&:run)).project.copy)

  # The same for every copy, since the cache takes a variable that the project reads for an input.
  def self.boot_log = File.join(TempProject.base, "ledger-boots")

  attr_reader :project, :outside

  def initialize(project)
    @project = project
    @outside = TempProject.new
  end

  def run(*flags, env: {})
    File.write(self.class.boot_log, "")
    project.mutagen("run", *flags, env: env.merge("BOOT_LOG" => self.class.boot_log))
  end

  def booted? = !File.empty?(self.class.boot_log)

  def last_verdicts
    Command::Result.new(report: JSON.parse(project.read("mutagen-results/report.json"))).verdicts
  end

  def green? = project.run(*Oracle::PlainSuite.usual_command(project.root)).status.zero?
end

# Compares two runs, and shows the mutants on which they differ.
RSpec::Matchers.define :have_the_verdicts_of do |reference|
  match { |result| result.verdicts == reference.verdicts }
  failure_message do |result|
    differing = Oracle::Edit.listed_in(reference.report).reject { |edit| result.verdicts[edit.id] == edit.status }
    lines = differing.map { |edit| "#{edit}: #{result.verdicts[edit.id].inspect}, not #{edit.status}" }
    ["the verdicts differ:", *lines, result.stderr].join("\n")
  end
end
