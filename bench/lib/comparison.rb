# frozen_string_literal: true

require "json"
require "tmpdir"
require_relative "../../spec/support/oracle/plain_suite"
require_relative "meter"

module Bench
  # Runs Mutagen, its peers and the plain suite in turn on one project.
  class Comparison
    # `mutants` is how many mutants it judges, or a pattern whose first group finds that in its output.
    Peer = Struct.new(:command, :mutants)
    Sample = Struct.new(:reading, :mutants, :stats)
    Results = Struct.new(:mutagen, :peers, :plain_seconds, :test_seconds, :fork_seconds, :jobs, keyword_init: true)

    def initialize(root, arguments:, jobs:, peers:, suite: nil)
      @root = root
      @arguments = arguments
      @jobs = jobs
      @peers = peers
      @suite = suite || Oracle::PlainSuite.usual_command(root)
      @meter = Meter.new
    end

    def run(rounds)
      plain, mutagen, *peers = Array.new(rounds) { round }.transpose
      Results.new(mutagen: mutagen, peers: @peers.map(&:command).zip(peers), jobs: @jobs,
                  plain_seconds: Bench.median(plain.map(&:seconds)), fork_seconds: fork_seconds,
                  test_seconds: Bench.median(plain.map { Bench.test_seconds(_1.output) }))
    end

    private

    def round = [@meter.measure(@suite, chdir: @root), mutagen, *@peers.map { |peer| peer(peer) }]

    def mutagen
      Dir.mktmpdir("bench") do |folder|
        stats = File.join(folder, "stats.json")
        command = [*MUTAGEN, "run", "--no-incremental", "--jobs", @jobs.to_s, "--output", "#{folder}/report.json"]
        reading = @meter.measure(command + @arguments, chdir: @root, env: { "MUTAGEN_STATS" => stats }, statuses: 0..1)
        figures = JSON.parse(File.read(stats))
        Sample.new(reading, figures.fetch("mutants").count { |mutant| mutant["status"] != "Ignored" }, figures)
      end
    end

    # Peers use any status to say that mutants survived.
    def peer(peer)
      reading = @meter.measure(peer.command, chdir: @root, statuses: 0..125)
      count = Integer(peer.mutants, exception: false) || reading.output[Regexp.new(peer.mutants), 1].to_i
      raise Error, "found no count of mutants in:\n#{reading.output.lines.last(20).join}" if count.zero?

      Sample.new(reading, count)
    end

    def fork_seconds
      output = @meter.measure(@suite, chdir: @root, env: Bench.probe("fork_probe")).output
      times = output.scan(/^bare fork: (\S+)/).flatten
      times.map(&:to_f).max or raise Error, "the plain suite ended without running its exit hooks"
    end
  end
end
