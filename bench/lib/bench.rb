# frozen_string_literal: true

require "rbconfig"

# What the scripts in bench/ are made of.
module Bench
  class Error < StandardError; end

  MUTAGEN = [RbConfig.ruby, File.expand_path("../../exe/mutagen", __dir__)].freeze
  # RSpec's and Minitest's last words.
  TEST_TIME = /^Finished in (?:(\d+) minutes? )?([\d.]+)/

  def self.median(values)
    sorted = values.sort
    (sorted[(sorted.size - 1) / 2] + sorted[sorted.size / 2]) / 2.0
  end

  # The environment in which a Ruby loads this file of bench/lib first.
  def self.probe(name)
    { "RUBYLIB" => [ENV.fetch("RUBYLIB", nil), File.dirname(__dir__)].compact.join(":"),
      "RUBYOPT" => "#{ENV.fetch("RUBYOPT", nil)} -rlib/#{name}" }
  end

  # How long a plain run's tests took, without its boot.
  def self.test_seconds(output)
    minutes, seconds = output.scan(TEST_TIME).last || raise(Error, "the suite did not print \"Finished in ...\"")
    (minutes.to_i * 60) + seconds.to_f
  end
end
