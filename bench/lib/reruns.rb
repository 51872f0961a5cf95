# frozen_string_literal: true

require "fileutils"
require "tmpdir"
require_relative "meter"
require_relative "table"

module Bench
  # Times runs that start from the cache of a full one, each after an edit inside one method.
  class Reruns
    CACHE = ".mutagen_cache.json"
    # A `def` whose parameters end on its own line, and whose body does not.
    HEADING = /\A\s*def [^\s(;]+(?:\([^;#]*\))?\s*\z/
    EDIT = "_edited = :yes\n"
    FULL_RUNS = 3

    Heading = Struct.new(:file, :index, :text) do
      def to_s = "#{file}:#{index + 1} #{text.strip}"
    end

    # It works in a copy of the project.
    def self.table(project, arguments:, methods:, seed:)
      Dir.mktmpdir("bench") do |folder|
        FileUtils.cp_r(project, "#{folder}/project", preserve: true)
        new("#{folder}/project", arguments).table(methods, seed)
      end
    end

    def initialize(root, arguments)
      @root = root
      @arguments = arguments
      @meter = Meter.new
    end

    def table(methods, seed)
      full = Bench.median(Array.new(FULL_RUNS) { from_cache(nil) })
      cache = File.binread(path(CACHE))
      edited = headings.sample(methods, random: Random.new(seed)).to_h { [_1, with_edit(_1) { from_cache(cache) }] }
      rows = { "Full run" => full, "Unchanged" => from_cache(cache), **edited,
               "Median after an edit" => Bench.median(edited.values) }
      Table.render(["Run", "Seconds", "% of a full run"], rows.map { |name, time| [name, time, time * 100 / full] })
    end

    private

    def path(file) = File.join(@root, file)

    def from_cache(cache)
      cache ? File.binwrite(path(CACHE), cache) : FileUtils.rm_f(path(CACHE))
      @meter.measure([*MUTAGEN, "run", *@arguments], chdir: @root, statuses: 0..1).seconds
    end

    def headings
      Dir.glob("{app,lib}/**/*.rb", base: @root).sort.flat_map do |file|
        lines = File.binread(path(file)).lines
        lines.each_with_index.filter_map { |text, index| Heading.new(file, index, text) if text.match?(HEADING) }
      end
    end

    def with_edit(heading)
      original = File.binread(path(heading.file))
      File.binwrite(path(heading.file), original.lines.insert(heading.index + 1, EDIT).join)
      yield.tap { File.binwrite(path(heading.file), original) }
    end
  end
end
