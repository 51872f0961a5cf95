# frozen_string_literal: true

module Bench
  # One more assertion in one test, such as a developer adds after reading a report. It always holds.
  class ExtraAssertion
    TEST_FILE = %r{\A(?:test/.*_test|test/(?:.*/)?test_(?!helper)\w+|spec/.*_spec)\.rb\z}
    # The first line of a test whose body is on other lines.
    HEADING = /\A\s*(?:def test_\w+|(?:test|it|specify)\b.* do)\s*\z/

    # It goes into a test that the commit changed, or else into the file that killed most. Nil if there is neither.
    def self.find(history, commit, killers)
      # Mutagen does not run browser tests.
      files = history.changed_files(commit).grep(TEST_FILE).grep_v(%r{\A\w+/system/})
      places = files.map { |file| [file, history.last_changed_line(commit, file)] } + by_kills(killers)
      places.lazy.filter_map { |file, line| near(File.join(history.root, file), line) }.first
    end

    def self.by_kills(killers)
      files = killers.group_by(&:first).values.sort_by { |kills| [-kills.size, kills.first] }
      files.map { |kills| kills.tally.max_by(&:last).first }
    end

    def self.near(path, line)
      lines = File.binread(path).lines
      headings = (1..lines.size).select { |number| lines[number - 1].match?(HEADING) }
      new(path, headings.grep(..line).last || headings.first) if headings.any?
    end
    private_class_method :by_kills, :near

    def initialize(path, line)
      @path = path
      @line = line
    end

    def with
      original = File.binread(@path)
      assertion = @path.end_with?("_spec.rb") ? "expect(1 + 1).to eq(2)\n" : "assert_equal(2, 1 + 1)\n"
      File.binwrite(@path, original.lines.insert(@line, assertion).join)
      yield.tap { File.binwrite(@path, original) }
    end
  end
end
