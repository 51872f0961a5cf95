# frozen_string_literal: true

require "fileutils"
require "tmpdir"

module Mutagen
  class Engine
    # The run's temporary folder, through which the controller and the workers pass anything large.
    class Scratch
      attr_reader :root

      def initialize
        # RUBYOPT will name a file here, and cannot quote a space.
        @root = File.realpath(Dir.mktmpdir("mutagen-", Dir.tmpdir.match?(/\s/) ? "/tmp" : Dir.tmpdir))
        @names = 0
      end

      def path(name) = "#{root}/#{name}"

      def fresh_name(kind) = "#{kind}-#{@names += 1}"

      def write(name, content) = path(name).tap { |file| File.binwrite(file, content) }

      def dump(name, value) = write(name, Marshal.dump(value))

      def read(name) = File.exist?(path(name)) ? File.binread(path(name)) : ""

      # A process left over from the last child may still hold the old file.
      def take(name) = read(name).tap { FileUtils.rm_f(path(name)) }

      # A worker that could not write would look as if its mutant had crashed it.
      def check_space = write(fresh_name("space"), "\0" * 8192).then { |file| File.delete(file) }
    end
  end
end
