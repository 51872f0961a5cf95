# frozen_string_literal: true

require "fileutils"
require "tmpdir"

module Mutagen
  module Processes
    # The run's temporary folder, through which the controller and the workers pass anything large.
    class Scratch
      attr_reader :root

      # `root` is a folder for it to make, within another scratch folder.
      def initialize(root = nil)
        Dir.mkdir(root, 0o700) if root
        # RUBYOPT will name a file here, and cannot quote a space.
        @root = root || File.realpath(Dir.mktmpdir("mutagen-", Dir.tmpdir.match?(/\s/) ? "/tmp" : Dir.tmpdir))
        @names = 0
        @offsets = Hash.new(0)
        @reading = Mutex.new
      end

      def path(name) = "#{root}/#{name}"

      def fresh_name(kind) = "#{kind}-#{@names += 1}"

      def write(name, content) = path(name).tap { |file| File.binwrite(file, content) }

      def dump(name, value) = write(name, Marshal.dump(value))

      def read(name) = File.exist?(path(name)) ? File.binread(path(name)) : ""

      # The whole lines that have been added since the last call.
      def read_new_lines(name)
        @reading.synchronize do
          added = File.exist?(path(name)) ? File.binread(path(name), nil, @offsets[name]) : +""
          added[0, (added.rindex("\n") || -1) + 1].tap { |lines| @offsets[name] += lines.bytesize }
        end
      end

      # A process left over from the last child may still hold the old file.
      def take(name) = read(name).tap { FileUtils.rm_f(path(name)) }

      # A worker that could not write would look as if the project, or its mutant, had crashed it.
      def check_space = write(fresh_name("space"), "\0" * 8192).then { |file| File.delete(file) }
    end
  end
end
