# frozen_string_literal: true

module Mutagen
  class CLI
    # Every flag, and the reading of one command's words. OptionParser is not used because it takes any prefix of a
    # flag as that flag, and cannot be told not to on Ruby 3.0 and 3.1.
    class Flags
      # `argument` is nil for a switch, which `--no-` turns off.
      Flag = Struct.new(:name, :argument, :setting, :summary)

      ALL = [
        ["--since", "REF", :since, "Lines changed since the merge base with REF, uncommitted ones too"],
        ["--changed", nil, :changed, "Lines changed since the repository's default branch"],
        ["--survivors", nil, :survivors, "Only what earlier runs left as survived or uncovered"],
        ["--in-diff", "FILE", :in_diff, "Lines changed by a unified diff; - is standard input"],
        ["--no-changed-tests", nil, :changed_tests, "Changed tests do not select the code that they reach"],
        ["--sample", "AMOUNT", :sample, "A share (25%) or a count (500), the same every time"],
        ["--seed", "N", :seed, "Draws another sample"],
        ["--shard", "N/TOTAL", :shard, "One of TOTAL disjoint parts, counted from 1"],
        ["--operator", "OP[,OP...]", :operators, "Only these operators; `all` is every one; repeatable"],
        ["--no-filter", "NAME[,NAME...]", :disabled_filters, "Turns off these noise filters; repeatable"],
        ["--only", "REGEX", :only, "Only subjects that match, such as Order#total; repeatable"],
        ["--skip", "REGEX", :skip, "No subjects that match; repeatable"],
        ["--jobs", "N", :jobs, "Workers (also -j); the default is the cores available"],
        ["--test-runner", "NAME", :test_runner, "rspec, minitest or test_unit; detected when not given"],
        ["--tests", "GLOB", :tests, "Only these test files; repeatable"],
        ["--test-command", "CMD", :test_command, "Any other test runner, as a command"],
        ["--command", "CMD", :command, "The project's own test command; detected when not given"],
        ["--no-coverage", nil, :coverage, "Every mutant faces the whole suite"],
        ["--no-incremental", nil, :incremental, "Neither reads nor writes the cache"],
        ["--cache-path", "FILE", :cache_path, "The cache; the default is .mutagen_cache.json"],
        ["--load-time", "MODE", :load_time, "Tests for load-time mutants: all, related or skip"],
        ["--ignore-failing", nil, :ignore_failing, "Sets aside, and lists, tests that fail unmutated"],
        ["--matrix", nil, :matrix, "Runs every reaching test, to show which tests catch what"],
        ["--quick", nil, :quick, "Survivors face only the likely tests, and those that the test map names"],
        ["--no-quick", nil, :quick, "Exact verdicts, even if the configuration says `quick`"],
        ["--time-limit", "DURATION", :time_limit, "Ends within 90s, 10m or 1h30m, and gates on the mutants judged"],
        ["--fail-fast", nil, :fail_fast, "Stops, and fails, at the first survivor that the baseline does not accept"],
        ["--fail-under", "N", :fail_under, "Minimum score; the default is 80"],
        ["--max-survivors", "N", :max_survivors, "Gates on a count of missed mutants, with no default minimum score"],
        ["--score", "KIND", :score, "The score that is gated: all or covered"],
        ["--baseline", "FILE", :baseline, "Accepted survivors; the default is .mutagen-baseline.json"],
        ["--no-baseline", nil, :baseline, "Gates on the score even if there is a baseline"],
        ["--output", "FILE", :output, "Where to write the report"],
        ["--format", "NAME", :format, "text, short, json, markdown, github, gitlab, junit, sarif or html"],
        ["--no-annotations", nil, :annotations, "Adds no annotations or step summary under GitHub Actions"],
        ["--report", "FILE", :report, "The saved report; the default is the newest in mutagen-results"],
        ["--diff", nil, :diff, "Shows each edit"],
        ["--rerun", nil, :rerun, "Judges it again, with the tests' output visible"],
        ["--force", nil, :force, "Replaces an existing file"],
        ["--color", nil, :color, "Colours the output even when it is piped"],
        ["--no-color", nil, :color, "Never colours the output"],
        ["--config", "FILE", :config, "The configuration; the default is .mutagen.yml"]
      ].to_h { |row| [row.first, Flag.new(*row)] }.freeze

      # Keys of the configuration whose flag has another name.
      KEY_NAMES = { "--parallel" => "--jobs", "--mutators" => "--operator", "--sampling" => "--sample" }.freeze

      def initialize(usage)
        @usage = usage
      end

      # Gives the settings by name, and the other arguments. A command that runs another keeps the `--`.
      def parse(words)
        words = words.dup
        settings = {}
        arguments = []
        while (word = words.shift)
          break arguments.concat(@usage.name == "exec" ? [word, *words] : words) if word == "--"

          word.match?(/\A-./) ? set(settings, *flag_and_value(word, words)) : arguments << word
        end
        [settings, arguments]
      end

      private

      def flag_and_value(word, rest)
        name, value = word.sub(/\A-j\z/, "--jobs").sub(/\A-j=?/, "--jobs=").split("=", 2)
        flag = find(name)
        return [flag, value || next_value(flag, rest)] if flag.argument
        raise UsageError, "#{name} takes no value" if value

        [flag, nil]
      end

      def next_value(flag, rest)
        raise UsageError, "#{flag.name} needs a value: #{flag.argument}" if rest.empty? || rest.first.start_with?("--")

        rest.shift
      end

      def find(name)
        return ALL.fetch(name) if @usage.flags.include?(name)

        problem = "#{name} does not apply to `mutagen #{@usage.name}`." if ALL.key?(name)
        problem ||= Spelling.unknown("flag", name, @usage.flags, aliases: KEY_NAMES)
        raise UsageError, "#{problem} See `mutagen help #{@usage.name}`."
      end

      def set(settings, flag, typed)
        value = typed ? Settings.read(flag.setting, typed, flag.name) : !flag.name.start_with?("--no-")
        value = nil if flag.name == "--no-baseline"
        settings[flag.setting] = value.is_a?(Array) ? settings.fetch(flag.setting, []) | value : value
      end
    end
  end
end
