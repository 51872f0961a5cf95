# frozen_string_literal: true

module Mutagen
  class Project
    # What a cache of format 1 took for the tests' inputs, besides source and test files: any other file in the
    # project, the environment variables that it names, Ruby and the gems.
    class Format1Inputs
      APP_ROOT = %r{\A(?:(?:spec|test)/(?:dummy|internal)/)?}
      # What tools and test runs write, and what the lockfiles stand for.
      WRITTEN = %r{#{APP_ROOT}(?:tmp|log|coverage|storage|pkg|target|vendor/bundle|\.bundle|\.idea|\.vscode|\.yardoc|
                   (?:spec|test)/(?:tmp|reports)|spec/examples\.txt|\.rspec_status|db/[^/]+\.sqlite3[^/]*|
                   (?:spec/|test/)?(?:debug|test)\.(?:log|sqlite3[^/]*))\z}x
      ANYWHERE = /\A(?:\.git|node_modules|mutagen-results|\.DS_Store|\.mutagen\.ya?ml|\..*\.sw.|.*\.\d+\.tmp)\z/
      # Reports and caches that earlier runs were told to put elsewhere.
      OUR_OUTPUT = Regexp.union(/\A\{\s*"(?:schemaVersion|mutagen_cache|state|\$schema": "\S*sarif\S*)"/,
                                /\A## Mutation score: /, '<meta name="generator" content="Mutagen')
      OUTPUT_ENDINGS = %w[.json .json.log .html .md .sarif].freeze
      MAY_READ_ENV = /\.(?:rb|ya?ml|erb|rake|ru|gemspec)\z|Gemfile\z/
      ENV_READ = /\bENV(?:\[|\.(?:fetch|key\?|include\?|has_key\?)[( ])\s*["'](\w+)["']/
      # As in `KEY = "MODE"`, in a file that has `ENV[KEY]`.
      QUOTED_NAME = /["']([A-Z][A-Z\d_]+)["']/
      ALWAYS_READ = %w[SPEC_OPTS SEED TZ DATABASE_URL].freeze
      # These differ between machines without changing what tests do.
      NEVER_COMPARED = %w[BUNDLE_GEMFILE HOME PATH PWD TMPDIR].freeze
      LARGEST_READ = 64 << 20

      # `outputs` are files that this run writes.
      def initialize(project, outputs)
        @project = project
        @outputs = outputs.map { |file| project.relative(file) }
        @redirected = [$stdout, $stderr].grep(IO).reject(&:closed?).map { |io| io.stat.then { [_1.dev, _1.ino] } }
        @stamps = stamps
      end

      # By names fit to show. `covered` are the files that the core digests itself.
      def digests(covered)
        variables = ALWAYS_READ.dup
        covered = covered.to_h { |file| [file, true] }
        files = @stamps.keys.filter_map do |file|
          content = read(file)
          variables.concat(variables_in(content)) if file.match?(MAY_READ_ENV)
          [file, Core.digest([content, @stamps[file].last.to_s])] unless covered[file]
        end
        { **files.to_h, **environment(variables), **toolchain }
      end

      def digest_of(file) = Core.digest([read(file)])

      private

      def read(file)
        path = @project.path(file)
        File.size(path) > LARGEST_READ ? "#{File.size(path)} #{File.mtime(path).to_f}" : File.binread(path)
      rescue SystemCallError => e
        e.class.name.to_s
      end

      def variables_in(code) = code.match?(/\bENV\b/) ? [ENV_READ, QUOTED_NAME].flat_map { code.scan(_1).flatten } : []

      def environment(names)
        ENV.slice(*(names - NEVER_COMPARED)).to_h { |name, value| ["$#{name}", Core.digest([value])] }
      end

      def toolchain = Inputs.new(@project, []).toolchain

      def stamps = {}.tap { |found| walk(nil, found, {}) }

      def walk(folder, found, visited)
        Dir.children(@project.path(folder || "."), encoding: Encoding::UTF_8).sort.each do |name|
          file = folder ? "#{folder}/#{name}" : name
          visit(file, found, visited) unless !name.valid_encoding? || name.match?(ANYWHERE) || file.match?(WRITTEN)
        end
      end

      def visit(file, found, visited)
        stat = File.stat(@project.path(file))
        identity = [stat.dev, stat.ino]
        if stat.directory?
          walk(file, found, visited.merge(identity => true)) unless visited[identity]
        elsif stat.file? && !@redirected.include?(identity) && !ours?(file)
          found[file] = [stat.size, stat.mtime, stat.executable?]
        end
      rescue SystemCallError
        nil # A broken link, or a file that just went.
      end

      def ours?(file)
        return true if @outputs.include?(file)

        file.end_with?(*OUTPUT_ENDINGS) && !file.start_with?("spec/", "test/", "app/", "lib/") &&
          File.binread(@project.path(file), 512).to_s.match?(OUR_OUTPUT)
      end
    end
  end
end
