# frozen_string_literal: true

module Mutagen
  class Project
    # The suite with some of its files as they were before a change, which may have deleted them. Only that version can
    # show what a lost test or line reached.
    class FormerSuite < TestSuite
      # `texts` are by path.
      def initialize(project, settings, texts)
        super(project, settings)
        @today = TestSuite.new(project, settings)
        @texts = texts.select { |path, _| File.exist?(absolute(path)) ? @today.files.include?(path) : had?(path) }
      end

      def framework = @today.framework

      def known_files = @today.known_files | @texts.keys

      def files = @today.files | @texts.keys

      def text(file) = @texts.fetch(file) { super }

      def manifest = @today.manifest.merge(former_tests: @texts.transform_keys { absolute(_1) })

      private

      def had?(path)
        return false if chosen? || path.start_with?(*left_out_folders) || path.match?(TestFiles::NOT_TESTS)

        @today.sibling_files.empty? || path.start_with?("spec/") == (framework == "rspec")
      end
    end
  end
end
