# frozen_string_literal: true

require_relative "oracle/edit"
require_relative "oracle/plain_suite"
require_relative "oracle/selection"
require_relative "oracle/workbench"

# Checks a report's verdicts the slow, obvious way: copy the project, write the edit, run the plain suite.
# It knows only the JSON report, and shares no code with Mutagen.
class Oracle
  class Error < StandardError; end

  AGREEING_OUTCOMES = {
    "Killed" => %i[red endless], "Timeout" => %i[red endless], "Survived" => %i[green], "NoCoverage" => %i[green]
  }.freeze

  # A verdict beside what the plain suite did.
  Check = Struct.new(:edit, :outcome) do
    def agrees? = AGREEING_OUTCOMES.fetch(edit.status, []).include?(outcome.kind)
    def to_s = "#{edit}\n  Mutagen: #{[edit.status, edit.reason].compact.join(", ")}\n  plain suite: #{outcome}"
  end

  # `timeout` is in seconds, and by default follows the time of the unmutated suite.
  def initialize(root, jobs: 1, timeout: nil, **suite_options)
    root = File.realpath(root)
    @benches = (1..jobs).map { |job| Workbench.new(root, PlainSuite.new(root: root, job: job, **suite_options)) }
    @timeout = timeout
    @outcomes = {}
  end

  # Gives a Check for each edit, and yields each as it is made. An edit met before is not run again.
  def check(edits, &progress)
    pending = Queue.new
    edits.each { |edit| pending << edit }
    pending.close
    on_each_workbench do |bench|
      while (edit = pending.pop)
        @outcomes[edit.program] ||= judge(bench, edit)
        progress&.call(check_of(edit))
      end
    end
    edits.map { |edit| check_of(edit) }
  end

  def disagreements(report) = check(Edit.all_in(report)).reject(&:agrees?)

  private

  def check_of(edit) = Check.new(edit, @outcomes.fetch(edit.program))

  def judge(bench, edit)
    limit = @timeout || (10 + (5 * bench.unmutated.seconds))
    outcome = bench.run(edit, timeout: limit)
    return outcome unless outcome.kind == :endless && !Check.new(edit, outcome).agrees?

    # A busy machine must not be enough to contradict a verdict.
    bench.run(edit, timeout: limit * 4)
  end

  def on_each_workbench
    threads = @benches.map do |bench|
      Thread.new do
        Thread.current.report_on_exception = false
        bench.unmutated
        yield bench
      end
    end
    threads.each(&:join)
  ensure
    threads&.each(&:kill)&.each { |thread| thread.join if thread.alive? }
  end
end
