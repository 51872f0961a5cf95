# frozen_string_literal: true

require "json"

module Mutagen
  class Project
    # The files, load paths and preloads of the project's own `rake test`, if that is Rake's or Minitest's test task.
    class RakeTask
      SCRIPT = File.expand_path("../worker/rake_task.rb", __dir__)
      RAKEFILES = "{Rakefile,rakefile,Rakefile.rb,rakefile.rb,rakelib/*.rake,tasks/*.rake}"
      NONE = { names: [], files: [], load_paths: [], preludes: [] }.freeze

      # Why the Rakefile could not say, or nil.
      attr_reader :failure

      def initialize(project)
        @project = project
        @answer = defines_test_task? ? ask : NONE
      end

      # The tasks to ask Rake for.
      def names = @answer[:names]

      # In the order in which it loads them.
      def files = @files ||= @answer[:files].map { @project.relative(_1) }.select { File.file?(@project.path(_1)) }.uniq

      # Whether it has code of its own, which may run other tests, as Rails' does.
      def runs_more? = @answer[:runs_more] == true

      def load_paths = @answer[:load_paths].flat_map { _1.split(File::PATH_SEPARATOR) }.map { @project.relative(_1) }

      # Ruby code that runs before the first test file loads.
      def preludes = @answer[:preludes]

      private

      # Loading a Rakefile can take seconds, so it is read first.
      def defines_test_task?
        Dir.glob(RAKEFILES, base: @project.root).map { @project.path(_1) }
           .any? { |file| File.file?(file) && Files.read(file).match?(/^[^#]*\bTestTask\b/) }
      end

      def ask
        require "open3"
        environment = @project.environment.except("TEST")
        output, errors, status = Open3.capture3(environment, RbConfig.ruby, SCRIPT, chdir: @project.root,
                                                                                    unsetenv_others: true)
        return JSON.parse(output, symbolize_names: true) if status.success? && !output.empty?

        @failure = errors.scrub.lines.first.to_s.strip.sub(/\A.*?:in .*?: /, "")
        NONE
      end
    end
  end
end
