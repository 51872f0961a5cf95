# frozen_string_literal: true

module Mutagen
  class CLI
    # What a command takes, and its help.
    class Usage
      SELECTING = %w[
        --since --changed --in-diff --no-changed-tests --survivors --sample --seed --shard --operator --no-filter
        --only --skip
      ].freeze
      TESTING = %w[--jobs --test-runner --tests --test-command --ignore-failing].freeze
      PLANNING = %w[--no-coverage --no-incremental --cache-path --load-time --matrix].freeze
      HURRYING = %w[--quick --no-quick --time-limit].freeze
      GATING = %w[--fail-under --max-survivors --score --baseline --no-baseline].freeze
      PUBLISHING = %w[--output --format --no-annotations].freeze
      COLOR = %w[--color --no-color].freeze

      attr_reader :name, :arguments, :summary, :flags

      def initialize(name, arguments, summary, flags)
        @name = name
        @arguments = arguments
        @summary = summary
        @flags = flags
      end

      ALL = [
        new("run", "[TARGET...]", "Judges mutants: reports the edits to your code that no test notices",
            [*SELECTING, *TESTING, *PLANNING, *HURRYING, "--fail-fast", *GATING, *PUBLISHING, *COLOR, "--config"]),
        new("watch", "[TARGET...]", "Judges, then judges again what each saved file affects",
            [*SELECTING - %w[--in-diff --survivors --shard], *TESTING, *PLANNING - %w[--no-incremental],
             *HURRYING - %w[--time-limit], "--baseline", "--no-baseline", *COLOR, "--config"]),
        new("list", "[TARGET...]", "Lists mutants without running anything",
            [*SELECTING, "--diff", "--output", "--format", *COLOR, "--config"]),
        new("show", "ID", "Shows one mutant: its edit, its verdict and why, and its tests",
            ["--rerun", "--report", *TESTING, "--cache-path", *COLOR, "--config"]),
        new("report", "[FILE]", "Renders a saved report in any format", ["--format", "--output", *COLOR, "--config"]),
        new("merge", "FILE_OR_DIR...", "Checks and joins the reports of shards, and applies the gate",
            [*GATING, *PUBLISHING, *COLOR, "--config"]),
        new("baseline", "[TARGET...]", "Accepts the last run's survivors, so that only new ones fail a run",
            ["--baseline", "--report", *SELECTING, *TESTING, *PLANNING, *HURRYING, "--config"]),
        new("trace", "", "Runs the suite once, and stores the test map in the cache for later runs",
            [*TESTING - ["--test-command"], "--cache-path", "--config"]),
        new("verify", "[FILE]", "Checks saved verdicts: runs the project's own test command on edited copies",
            ["--sample", "--seed", "--command", *TESTING, "--config"]),
        new("exec", "ID[,ID...] -- COMMAND", "Runs any command with those mutants active", %w[--config]),
        new("init", "", "Writes a commented .mutagen.yml for this project", %w[--force]),
        new("version", "", "Prints the version", []),
        new("help", "[COMMAND]", "Describes a command and its flags", [])
      ].to_h { |usage| [usage.name, usage] }.freeze

      def self.of(name)
        ALL.fetch(name) do
          if Flags::ALL.key?(name[/[^=]*/]) || (File.exist?(name) && name.match?(%r{[./]|\A(app|lib)\z}))
            raise UsageError, "a command comes first. Did you mean `mutagen run #{name}`?"
          end

          raise UsageError, Spelling.unknown("command", name, ALL.keys)
        end
      end

      def self.overview
        <<~TEXT
          Mutagen finds the edits to your Ruby code that your tests do not notice.

          Usage: mutagen COMMAND [ARGUMENTS] [FLAGS]

          #{table(ALL.each_value.map { |usage| [usage.synopsis, usage.summary] })}

          Start with `mutagen run` in your project's root.
        TEXT
      end

      def self.table(rows)
        width = rows.map { |row| row.first.size }.max
        rows.map { |term, meaning| "  #{term.ljust(width)}  #{meaning}" }.join("\n")
      end

      def synopsis = "#{name} #{arguments}".strip

      def help
        rows = Flags::ALL.values_at(*flags).map { |flag| ["#{flag.name} #{flag.argument}", flag.summary] }
        targets = "A target is a file, folder, glob, FILE:LINE or FILE:FROM-TO. A test stands for the code that it " \
                  "reaches.\nNone means #{name == "watch" ? "the uncommitted changes" : "the `include` patterns"}."
        ["Usage: mutagen #{synopsis}", "#{summary}.", (targets if arguments.include?("TARGET")),
         (Usage.table(rows) if rows.any?)].compact.join("\n\n")
      end
    end
  end
end
