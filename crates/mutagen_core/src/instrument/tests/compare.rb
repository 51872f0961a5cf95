# frozen_string_literal: true

# Reads programs as JSON, runs each in all its forms, and prints a line for each difference.

require "json"
require "timeout"
%w[probes/switch probes/tracer].each { |file| require_relative "../../../../../lib/mutagen/worker/#{file}" }

JOURNAL = MutagenWorker::Journal.new(File::NULL)
MutagenWorker::LOOP_BUDGET.on_runaway = ->(_turns) { throw :runaway, :runaway }

# What a program can call. `here` notes the line of its caller.
class Sandbox
  attr_reader :logged, :lines

  def initialize
    @logged = []
    @lines = []
  end

  def log(*values)
    @logged << values.inspect
    values.last
  end

  def here(value)
    @lines << caller_locations(1, 1).first.lineno
    value
  end

  def inspect = "sandbox"

  def evaluate(program_text) = instance_eval(program_text, "program.rb", 1)
end

# What one run of a program did.
Outcome = Struct.new(:story, :lines) do
  def self.of(text, probe = nil, branch = nil)
    switch = MutagenWorker::Switch.new([]).attach(JOURNAL)
    switch.activate([[probe, branch]]) if branch
    run(text)
  end

  def self.run(text)
    MutagenWorker::LOOP_BUDGET.restart(200, -1)
    sandbox = Sandbox.new
    ending = catch(:runaway) { ending(sandbox, text) }
    story = ending == :runaway ? ending : [sandbox.logged, ending].inspect.gsub(/0x\h+/, "")
    new(story, sandbox.lines)
  end

  def self.ending(sandbox, text)
    sandbox.evaluate(text).inspect
  rescue StandardError, SyntaxError, SystemStackError => e
    e.is_a?(SystemStackError) ? :runaway : "raised #{e.class}"
  end
end

# One program, with its switched form and its mutants.
class Comparison
  def initialize(program)
    @name, @plain, @switched, @probes, @mutants = program.values_at("name", "plain", "switched", "probes", "mutants")
  end

  def run
    return puts("#{@name}: is not valid Ruby\n#{@plain}") unless compiles?(@plain)

    @expected = Outcome.of(@plain)
    same(@name, @switched, @expected, Outcome.of(@switched))
    tracer = MutagenWorker::Tracer.new(@probes).attach(JOURNAL)
    same("#{@name}, traced", @switched, @expected, Outcome.run(@switched))
    @reached = tracer.counts
    @mutants.each { |mutant| compare(mutant) if compiles?(mutant["edited"]) }
  end

  private

  def compare(mutant)
    name = "#{@name}, #{mutant["description"]}"
    probe, branch = mutant.values_at("probe", "branch")
    spliced = Outcome.of(mutant["spliced"])
    same("#{name}, spliced", mutant["spliced"], Outcome.of(mutant["edited"]), spliced) if spliced.story != :runaway
    same("#{name}, switched", @switched, spliced.story, Outcome.of(@switched, probe, branch).story) if branch
    same("#{name}, not reached", @switched, @expected.story, spliced.story) unless @reached[probe]
  end

  def same(name, text, expected, actual)
    puts "#{name}\n  expected #{expected}\n       got #{actual}\n#{text}" unless expected == actual
  end

  def compiles?(text)
    RubyVM::InstructionSequence.compile(text)
  rescue SyntaxError
    false
  end
end

$VERBOSE = nil
JSON.parse($stdin.read.force_encoding(Encoding::UTF_8)).each do |program|
  Timeout.timeout(120) { Comparison.new(program).run }
rescue Timeout::Error
  puts "#{program["name"]}: a loop without ticks never ended"
end
