# frozen_string_literal: true

require "fileutils"

module Bench
  # A Minitest project of any size, in which most mutants die and some survive.
  class GeneratedProject
    # Each file has `functions` methods of `terms` sums each, and each method has `tests` tests.
    def initialize(files:, functions:, terms:, tests:)
      @files = files
      @functions = functions
      @terms = terms
      @tests = tests
    end

    def write(root)
      FileUtils.mkdir_p(%w[lib test].map { |folder| File.join(root, folder) })
      @files.times do |file|
        File.write(File.join(root, "lib/part#{file}.rb"), source(file))
        File.write(File.join(root, "test/part#{file}_test.rb"), test(file))
      end
    end

    private

    def source(file)
      methods = Array.new(@functions) do |function|
        sums = Array.new(@terms) { |term| "    value = value + #{term + 2}\n" }
        "  def self.step#{function}(value)\n#{sums.join}    value if value > 1\n  end\n"
      end
      "module Part#{file}\n#{methods.join("\n")}end\n"
    end

    def test(file)
      added = (2..@terms + 1).sum
      tests = [*0...@functions].product([*1..@tests]).map do |function, input|
        "  def test_step#{function}_#{input} = assert_equal(#{input + added}, Part#{file}.step#{function}(#{input}))\n"
      end
      <<~RUBY
        require "minitest/autorun"
        require "part#{file}"

        class Part#{file}Test < Minitest::Test
        #{tests.join}end
      RUBY
    end
  end
end
