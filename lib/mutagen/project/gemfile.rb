# frozen_string_literal: true

module Mutagen
  class Project
    # The Gemfile that Bundler would choose for the project's tests, unless that one is only for running Mutagen.
    class Gemfile
      NAMES = %w[gems.rb Gemfile].freeze
      MUTAGENS = File.expand_path("../../../Gemfile", __dir__)
      FRAMEWORKS = %w[rspec-core minitest test-unit].freeze

      # `top` is the top of its repository, if it is in one.
      def initialize(root, top)
        @root = root
        @top = top || "/"
      end

      def path
        [(named unless only_for_tools?), nearest(@root), named].compact.find do |file|
          file.start_with?("#{@root}/") || !File.identical?(file, MUTAGENS)
        end
      end

      private

      def named = File.absolute_path(ENV.fetch("BUNDLE_GEMFILE", ""), @root).then { |file| file if File.file?(file) }

      def only_for_tools?
        named && !named.start_with?("#{@root}/") && Gem.loaded_specs.key?("mutagen") && defined?(::Bundler) &&
          (Gem.loaded_specs.keys & FRAMEWORKS).empty?
      end

      def nearest(folder)
        found = NAMES.map { |name| File.join(folder, name) }.find { |file| File.file?(file) }
        found || (nearest(File.dirname(folder)) unless folder == @top)
      end
    end
  end
end
