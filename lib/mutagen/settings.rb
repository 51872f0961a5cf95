# frozen_string_literal: true

require "etc"
require_relative "settings/values"

module Mutagen
  # What a command was told: flags over the configuration file over the defaults.
  class Settings
    autoload :ConfigFile, File.join(__dir__, "settings/config_file")

    CONFIG_FILES = %w[.mutagen.yml .mutagen.yaml].freeze
    RESULTS = "mutagen-results"
    BASELINE = ".mutagen-baseline.json"

    # Each setting's default, and the method of Values that reads it with any further arguments.
    SCHEMA = {
      include: [nil, :globs], exclude: [nil, :globs],
      operators: [[], :operators], disabled_filters: [[], :names], skip_calls: [[], :words], skip_subjects: [[], :list],
      since: [nil, :text], in_diff: [nil, :text], only: [[], :list], skip: [[], :list],
      sample: [nil, :amount], seed: [0, :seed], shard: [nil, :shard],
      jobs: [nil, :jobs], test_runner: [nil, :test_runner], tests: [[], :globs], test_command: [nil, :text],
      coverage: [true, :coverage], incremental: [true, :boolean], cache_path: [".mutagen_cache.json", :text],
      timeout_multiplier: [3.0, :multiplier], minimum_timeout: [5.0, :seconds], boot_timeout: [300.0, :seconds],
      memory_limit: [2 << 30, :bytes], load_time: [nil, :choice, %w[all related skip]],
      ignore_failing: [false, :boolean], matrix: [false, :boolean], require: [nil, :text],
      fail_under: [80.0, :percentage], score: ["all", :choice, %w[all covered]], baseline: [nil, :text],
      output: [nil, :text], format: ["text", :choice, %w[text json markdown github sarif html]],
      color: [nil, :boolean], config: [nil, :text], report: [nil, :text],
      annotations: [true, :boolean], diff: [false, :boolean], rerun: [false, :boolean], force: [false, :boolean]
    }.freeze

    # `flags` are values that `read` has given.
    def self.load(flags = {})
      path = flags[:config] || CONFIG_FILES.find { |name| File.exist?(name) }
      new(path ? ConfigFile.new(path).values.merge(flags) : flags, flags.keys)
    end

    # Turns text as the user typed it into the setting's value. `origin` names the flag or key in errors.
    def self.read(name, typed, origin)
      _, reader, *arguments = SCHEMA.fetch(name)
      Values.public_send(reader, typed, *arguments)
    rescue Values::Invalid => e
      raise UsageError, "#{origin}: #{e.message}"
    end

    def initialize(values = {}, flagged = [])
      @values = values
      @flagged = flagged
    end

    def with(**changes) = self.class.new(@values.merge(changes), @flagged)

    # Whether a flag or the file set it.
    def given?(name) = @values.key?(name)
    def flagged?(name) = @flagged.include?(name)

    (SCHEMA.keys - %i[jobs output baseline]).each do |name|
      define_method(name) { @values.fetch(name) { SCHEMA[name].first } }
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
