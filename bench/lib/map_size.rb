# frozen_string_literal: true

require "fileutils"
require "tmpdir"
require_relative "meter"
require_relative "table"

module Bench
  # Measures the test map of a project whose tests each run another random set of files, which packs worst.
  class MapSize
    METHODS = 10
    TESTS_IN_A_FILE = 20

    def initialize(tests:, files:, reach:)
      @tests = tests
      @files = files
      @reach = reach
      @random = Random.new(1)
    end

    def table
      Dir.mktmpdir("bench") do |root|
        write(root)
        traced, read = Array.new(2) { Meter.new.measure([*MUTAGEN, "trace"], chdir: root) }
        megabytes = File.size("#{root}/.mutagen_cache.json") / 1e6
        Table.render(["Tests", "Methods that each runs", "Tracing, seconds", "Map, MB", "A second trace, seconds"],
                     [[@tests, @reach * METHODS, traced.seconds, megabytes, read.seconds]])
      end
    end

    private

    def write(root)
      FileUtils.mkdir_p(%W[#{root}/lib #{root}/test])
      File.write("#{root}/test/test_helper.rb", "require 'minitest/autorun'\nDir['./lib/*.rb'].each { require _1 }\n")
      @files.times { |file| File.write("#{root}/lib/part#{file}.rb", source(file)) }
      (0...@tests).each_slice(TESTS_IN_A_FILE).with_index do |numbers, file|
        tests = numbers.map { test(_1) }.join
        File.write("#{root}/test/group#{file}_test.rb",
                   "require 'test_helper'\nclass Group#{file}Test < Minitest::Test\n#{tests}end\n")
      end
    end

    def source(file)
      steps = (1...METHODS).map { |step| "  def self.step#{step - 1} = step#{step}\n" }
      "module Part#{file}\n#{steps.join}  def self.step#{METHODS - 1} = 1\nend\n"
    end

    def test(number)
      calls = [*0...@files].sample(@reach, random: @random).map { |file| "Part#{file}.step0" }
      "  def test_#{number} = assert_equal(#{calls.size}, #{calls.join(" + ")})\n"
    end
  end
end
