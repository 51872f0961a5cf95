# frozen_string_literal: true

require "json"
require "optparse"
require_relative "../oracle"

class Oracle
  # The command line of bin/oracle.
  class CLI
    BANNER = <<~TEXT
      Usage: bin/oracle [OPTIONS] [PROJECT]

      Checks the verdicts in a Mutagen report against the project's plain suite, run once per mutant on a new copy.
      Exits 0 if all agree, 1 if any differs, and 2 if it could not check.

    TEXT

    def initialize(out: $stdout, err: $stderr)
      @out = out
      @err = err
      @oracle = { env: {} }
      @selection = {}
    end

    def run(argv)
      root = parser.parse(argv).first || "."
      report = JSON.parse(File.read(@report || File.join(root, "mutagen-results/report.json"), encoding: "UTF-8"))
      edits = Selection.new(**@selection).from(Edit.all_in(report))
      raise Error, "there is no verdict to check" if edits.empty?

      summarize(Oracle.new(root, **@oracle).check(edits) { |check| @err.print(check.agrees? ? "." : "F") })
    rescue Error, OptionParser::ParseError, JSON::ParserError, SystemCallError => e
      @err.puts "oracle: #{e.message}"
      2
    end

    private

    def parser
      OptionParser.new(BANNER, 24) do |flags|
        flags.on("--report FILE", "Default: PROJECT/mutagen-results/report.json") { @report = _1 }
        suite_flags(flags)
        selection_flags(flags)
      end
    end

    def suite_flags(flags)
      flags.on("--command LINE", "The plain suite; default: all of spec/, or else test/") { @oracle[:command] = _1 }
      flags.on("--setup LINE", "Runs in each new copy before the edit is written") { @oracle[:setup] = _1 }
      flags.on("--env NAME=VALUE", /\A\w+=.*/m, "Repeatable; {job} becomes the job's number, from 1") do |pair|
        @oracle[:env].store(*pair.split("=", 2))
      end
      flags.on("-j", "--jobs N", /\A[1-9]\d*\z/, "Suites at a time; default 1") { @oracle[:jobs] = _1.to_i }
      flags.on("--timeout SECONDS", Float, "Default: 10 plus five unmutated runs") { @oracle[:timeout] = _1 }
      flags.on("--memory MB", Integer, "Per process; default 2048") { @oracle[:memory] = _1 * (1024**2) }
    end

    def selection_flags(flags)
      flags.on("--sample N", Integer, "Only N mutants, drawn with the seed") { @selection[:sample] = _1 }
      flags.on("--load-time N", Integer, "N of the sample are load-time mutants") { @selection[:load_time] = _1 }
      flags.on("--survivors", "Every survivor, besides the sample") { @selection[:survivors] = true }
      flags.on("--id ID,ID", Array, "These mutants, besides the sample") { @selection[:ids] = _1 }
      flags.on("--seed N", Integer, "Default 1") { @selection[:seed] = _1 }
    end

    def summarize(checks)
      @err.puts
      agreeing, differing = checks.partition(&:agrees?)
      differing.each { |check| @out.puts check, check.outcome.tail.lines.last(12).map { "    | #{_1}" }, "" }
      @out.puts "#{agreeing.size} of #{checks.size} verdicts agree with the plain suite (#{kinds(checks.map(&:edit))})"
      differing.empty? ? 0 : 1
    end

    def kinds(edits)
      statuses = edits.map(&:status).tally.sort.map { |status, count| "#{count} #{status}" }
      "#{statuses.join(", ")}; #{edits.count(&:load_time?)} load-time"
    end
  end
end
