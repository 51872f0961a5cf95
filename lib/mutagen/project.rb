# frozen_string_literal: true

require "json"

module Mutagen
  # The folder that a command runs in, and the sources that the settings name there.
  class Project
    {
      Checkouts: "checkouts", Diff: "diff", Format1Inputs: "format1_inputs", Gemfile: "gemfile", Git: "git",
      Inputs: "inputs", LeftOut: "left_out", RakeTask: "rake_task", RunInfo: "run_info", SavedReports: "saved_reports",
      Selector: "selector", Targets: "targets", TestFiles: "test_files", TestPreparation: "test_preparation",
      FormerSuite: "former_suite", NamedTests: "named_tests", Reach: "reach", TestEdit: "test_edit",
      TestSuite: "test_suite"
    }.each { |name, file| autoload name, File.join(__dir__, "project", file) }

    INCLUDE = %w[app/**/*.rb lib/**/*.rb].freeze
    VIEWS = "app/{views,components}/**/*.{erb,jbuilder}"
    TEMPLATE = /\.(?:erb|jbuilder)\z/

    # Templates are ERB under a .rb name, and no test loads them as Ruby.
    EXCLUDE = %w[lib/**/generators/**/templates **/node_modules].freeze
    RAILS_EXCLUDE = %w[lib/templates app/assets app/javascript].freeze

    MATCHING = File::FNM_PATHNAME | File::FNM_EXTGLOB | File::FNM_DOTMATCH

    attr_reader :root

    def initialize(settings, root: Dir.pwd)
      @settings = settings
      @root = File.realpath(root).force_encoding(Encoding::UTF_8)
    end

    # An app, or an engine that tests against a dummy one.
    def rails? = (@environments ||= Dir.glob("{,test/dummy/,spec/dummy/}config/environment.rb", base: root)).any?

    def gemfile = Gemfile.new(root, git.top).path

    # For its own processes, which set up its bundle themselves: the environment from before any `bundle exec`.
    def environment
      inherited = defined?(::Bundler.original_env) ? ::Bundler.original_env : ENV.to_h
      inherited.merge("BUNDLE_GEMFILE" => gemfile).compact
    end

    def rake_task = @rake_task ||= RakeTask.new(self)

    def default_include = [*INCLUDE, *(VIEWS if rails?)]

    def include_patterns = @settings.include || default_include

    def source_paths = @source_paths ||= distinct(include_patterns.flat_map { |pattern| matching(pattern) })

    # Every Ruby file of the project's own, included or not.
    def ruby_paths = distinct(source_paths + matching(".").grep_v(%r{\A(vendor|tmp)/}))

    def test_paths
      @test_paths ||= Dir.glob("{spec,test}/**/*.rb", base: root).select(&:valid_encoding?)
                         .grep_v(%r{/tmp/|\A\w+/dummy/})
                         .select { |file| File.file?(path(file)) }.sort
    end

    # Of its sources, tests and fixtures.
    def digest
      fixtures = Dir.glob("{spec,test}/fixtures/**/*", base: root).select { _1.valid_encoding? && File.file?(path(_1)) }
      files = (source_paths | test_paths | fixtures).sort
      Core.digest(files.map { |file| Core.digest([file, Files.read(path(file))]) })
    end

    # The models, associations and scopes that it declares, whichever files are to be mutated.
    def vocabulary
      @vocabulary ||= begin
        files = (source_paths | Dir.glob("app/models/**/*.rb", base: root).select(&:valid_encoding?)).grep(/\.rb\z/)
        JSON.parse(Core.vocabulary(files.select { File.file?(path(_1)) }.map { [_1, Files.read(path(_1))] }))
      end
    end

    def git = @git ||= Git.new(root)

    # The Ruby files and views that a file name, folder or glob stands for, less the excluded ones.
    def matching(pattern)
      pattern = relative(pattern)
      found = File.exist?(path(pattern)) ? [pattern] : Dir.glob(pattern, base: root)
      folders, files = found.partition { |entry| File.directory?(path(entry)) }
      files = files.select { |file| code?(file) } unless pattern.match?(%r{\.[^/*]+\z})
      (files + folders.flat_map { |folder| code_in(folder) }).select { |file| source?(file) }
    end

    # Sorted, with one name for a file that symlinks give several.
    def distinct(paths)
      paths.uniq.sort.group_by { |file| File.realpath(path(file)) }
           .map { |real, names| names.find { |name| path(name) == real } || names.first }.sort
    end

    def path(relative) = File.absolute_path(relative, root)

    # Absolute if it lies outside the project.
    def relative(name)
      absolute = path(name)
      absolute = File.realpath(absolute) if !absolute.start_with?("#{root}/") && File.exist?(absolute)
      absolute == root ? "." : absolute.delete_prefix("#{root}/")
    end

    private

    def code_in(folder)
      found = Dir.glob("**/*.{rb,erb,jbuilder}", base: path(folder))
      found.map { |file| relative(File.join(folder, file)) }.select { |file| code?(file) }
    end

    # Action View compiles the templates in these folders, an engine's or a pack's too. Others may be anyone's.
    def code?(file) = file.end_with?(".rb") || (File.fnmatch?("**/#{VIEWS}", file, MATCHING) && rails?)

    def source?(file)
      file.valid_encoding? && !file.start_with?("/") && File.file?(path(file)) &&
        exclusions.none? { |pattern| File.fnmatch?(pattern, file, MATCHING) }
    end

    # A pattern that matches a folder excludes all that is in it.
    def exclusions
      @exclusions ||= (@settings.exclude || [*EXCLUDE, *(RAILS_EXCLUDE if rails?)])
                      .map { |pattern| "#{relative(pattern)}{,/**/*}" }
    end
  end
end
