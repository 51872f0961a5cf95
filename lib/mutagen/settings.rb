# frozen_string_literal: true

require "etc"
require_relative "settings/table"
require_relative "settings/values"

module Mutagen
  # What a command was told: flags over the configuration file over the defaults.
  class Settings
    autoload :ConfigFile, File.join(__dir__, "settings/config_file")

    CONFIG_FILES = %w[.mutagen.yml .mutagen.yaml].freeze
    RESULTS = "mutagen-results"
    CACHE = TABLE.fetch(:cache_path).default
    BASELINE = ".mutagen-baseline.json"

    # `flags` are values that `read` has given.
    def self.load(flags = {})
      path = flags[:config] || CONFIG_FILES.find { |name| File.exist?(name) }
      new(path ? ConfigFile.new(path).values.merge(flags) : flags, flags.keys)
    end

    # Turns text as the user typed it into the setting's value. `origin` names the flag or key in errors.
    def self.read(name, typed, origin)
      reader, *arguments = TABLE.fetch(name).reader
      Values.public_send(reader, typed, *arguments)
    rescue Values::Invalid => e
      raise UsageError, "#{origin}: #{e.message}"
    end

    # The names of the settings that TABLE gives that use.
    def self.names_for(use)
      names = TABLE.select { |_, definition| definition.uses.include?(use) }.keys
      names.empty? ? raise(ArgumentError, "no setting has the use #{use.inspect}") : names
    end

    def initialize(values = {}, flagged = [])
      @values = values
      @flagged = flagged
    end

    def with(**changes) = self.class.new(@values.merge(changes), @flagged)

    # Whether a flag or the file set it.
    def given?(name) = @values.key?(name)
    def flagged?(name) = @flagged.include?(name)

    def values_for(use) = Settings.names_for(use).to_h { |name| [name, public_send(name)] }

    # As the core takes it. A count of missed mutants does away with a minimum score that was set less directly.
    def gate
      most = fail_fast ? 0 : max_survivors
      has_minimum = flagged?(:max_survivors) || flagged?(:fail_fast) ? flagged?(:fail_under) : given?(:fail_under)
      { failUnder: most && !has_minimum ? 0.0 : fail_under, score: score, maxSurvivors: most }
    end

    # As they are for a project's second suite, which has a cache of its own.
    def for_second_suite(framework)
      with(test_runner: framework, second_suite: true, cache_path: "#{cache_path}.#{framework}")
    end

    # The reports, the baseline, the diff and the configuration, as far as they are named.
    def own_files = [*values_for(:file).values, html_output].compact

    (TABLE.keys - %i[jobs output baseline]).each do |name|
      define_method(name) { @values.fetch(name) { TABLE[name].default } }
    end

    def jobs = @values[:jobs] || Etc.nprocessors

    def output
      @values[:output] || "#{RESULTS}/#{shard ? "shard-#{shard[:index]}-of-#{shard[:total]}" : "report"}.json"
    end

    # Beside the JSON report, unless that goes to a device.
    def html_output = Files.device?(output) ? "#{RESULTS}/report.html" : "#{output.sub(/\.json\z/i, "")}.html"

    # The default file counts once it exists.
    def baseline = @values.fetch(:baseline) { BASELINE if File.exist?(BASELINE) }
  end
end
