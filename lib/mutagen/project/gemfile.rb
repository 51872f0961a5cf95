# frozen_string_literal: true

module Mutagen
  class Project
    # The Gemfile that Bundler would choose for the project's tests, unless that one is only for tools.
    class Gemfile
      NAMES = %w[gems.rb Gemfile].freeze
      MUTAGENS = File.expand_path("../../../Gemfile", __dir__)
      FOR_TESTS = /^[^#]*(?:["'](?:rspec|minitest|test-unit|rails|railties)|\bgemspec\b|\beval_gemfile\b)/

      # `top` is the top of its repository, if it is in one.
      def initialize(root, top)
        @root = root
        @top = top || "/"
      end

      def path
        chosen = [named, nearest(@root)].compact.find { |file| own?(file) || for_tests?(file) }
        chosen || (named unless File.identical?(named.to_s, MUTAGENS))
      end

      private

      def named = File.absolute_path(ENV.fetch("BUNDLE_GEMFILE", ""), @root).then { |file| file if File.file?(file) }

      def own?(file) = file.start_with?("#{@root}/")

      def for_tests?(file) = !File.identical?(file, MUTAGENS) && Files.read(file).match?(FOR_TESTS)

      def nearest(folder)
        found = NAMES.map { |name| File.join(folder, name) }.find { |file| File.file?(file) }
        found || (nearest(File.dirname(folder)) unless folder == @top)
      end
    end
  end
end
