# frozen_string_literal: true

module Mutagen
  class Project
    # Sentences that name the tests which a run does not use, and the code that it loads but does not mutate.
    class LeftOut
      NOT_OWN = %r{\A(?:node_modules|vendor|tmp|log|storage|public|coverage|pkg)(?:/|\z)|/(?:node_modules|tmp)/}
      SAMPLES = %r{(?:\A|/)(?:dummy|fixtures|templates)/}
      CODE_FOLDER = %r{\A(?!(?:spec|test|features|config|db|app|lib)/)(?:[^/]+/)+?(?:app|lib)(?=/|\z)}
      NAMED = 5

      # The folders of packs, engines and components among those paths.
      def self.code_folders(paths) = paths.grep_v(NOT_OWN).grep_v(SAMPLES).filter_map { _1[CODE_FOLDER] }.uniq.sort

      def initialize(project, settings, suite)
        @project = project
        @settings = settings
        @suite = suite
      end

      # `loaded` are the real paths of the files that the boot loaded, and of the folders that it may load from.
      def notes(loaded)
        own = loaded.map { @project.relative(_1.dup.force_encoding(Encoding::UTF_8).scrub) }
        [*([tests(own), features] unless @suite.chosen?), code(own)].compact
      end

      private

      def named_like_tests
        folders = Dir.glob("*/", base: @project.root).select(&:valid_encoding?).grep_v(NOT_OWN)
        named = folders.flat_map { |top| Dir.glob("**/*_{spec,test}.rb", base: @project.path(top)).map { top + _1 } }
        named.select(&:valid_encoding?).grep(%r{(?:\A|/)(?:spec|test)s?/}).grep_v(NOT_OWN).grep_v(SAMPLES)
      end

      def tests(loaded)
        files = (named_like_tests | @suite.known_files) - @suite.files - @suite.sibling_files - loaded -
                @project.source_paths
        files.reject! { |file| file.start_with?(*TestSuite::SYSTEM_FOLDERS) }
        "These test files are left out: #{some_of(files.sort)}. Choose the files with --tests." if files.any?
      end

      def features
        files = Dir.glob("features/**/*.feature", base: @project.root).map(&:scrub)
        return if files.empty?

        command = @suite.framework == "rspec" ? "rspec" : "rake test"
        "Cucumber's features are left out: #{some_of(files)}. To have them kill too, give " \
          "--test-command '#{command} && cucumber'."
      end

      def code(loaded)
        folders = self.class.code_folders(loaded).reject { |folder| @project.matching(folder).empty? }
        return if folders.empty? || @settings.include

        "The tests load code that is not mutated: #{some_of(folders)}. Add it to `include`, as `mutagen init` does."
      end

      def some_of(names)
        [names.first(NAMED).join(", "), *("#{names.size - NAMED} more" if names.size > NAMED)].join(" and ")
      end
    end
  end
end
