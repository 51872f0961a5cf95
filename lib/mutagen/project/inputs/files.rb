# frozen_string_literal: true

module Mutagen
  class Project
    class Inputs
      # The files behind the names of inputs. A path is relative to the project, or starts with "~/".
      class Files
        # The worker's Places has the same list.
        SCRATCH = %r{\A(?:(?:spec|test)/(?:dummy|internal)/)?
                     (?:(?:tmp|log|storage|coverage|\.git|\.bundle)(?:/|\z)|db/.*\.(?:sqlite3?|db)(?:-\w+)*\z)}x
        OURS = %r{(?:\A|/)(?:mutagen-results(?:/|\z)|\.mutagen_cache\.json|\.mutagen\.ya?ml\z)}
        # Lockfiles stand for the first two.
        NOT_WALKED = %r{\Avendor/bundle\z|(?:\A|/)(?:node_modules|\.git|\.DS_Store)\z}
        # Reports and caches that earlier runs were told to put elsewhere.
        OUR_OUTPUT = Regexp.union(/\A\{\s*"(?:schemaVersion|mutagen_cache|\$schema": "\S*sarif\S*)"/,
                                  /\A## Mutation score: /, '<meta name="generator" content="Mutagen',
                                  '"check_name": "mutagen/', '<testsuites name="Mutagen"')
        OUTPUT_ENDINGS = %w[.json .html .md .sarif .xml].freeze
        LARGEST_READ = 64 << 20

        def initialize(project, outputs, test_files)
          @project = project
          @outputs = outputs.map { |file| project.relative(file) }
          @test_files = test_files
          @redirected = [$stdout, $stderr].grep(IO).reject(&:closed?).map { |io| identity(io.stat) }
        end

        def exist?(file) = !stat(file).nil?

        def digest(file)
          stat = stat(file) or return Core.digest(["missing"])
          return Core.digest([stat.ftype]) unless stat.file?

          content = stat.size > LARGEST_READ ? large_digest(file) : File.binread(path(file))
          Core.digest([content, stat.executable?.to_s])
        rescue SystemCallError => e
          Core.digest([e.class.name.to_s])
        end

        # Nil for a file that is missing, binary, or as large as the limit.
        def text(file, limit)
          stat = stat(file)
          bytes = File.binread(path(file)) if stat&.file? && stat.size < limit
          bytes unless bytes&.include?("\0")
        rescue SystemCallError
          nil
        end

        # A folder of sources or tests is left out as they are, since it comes and goes with them.
        def glob(folder, pattern, flags)
          found = Dir.glob(pattern, Integer(flags), base: path(folder)).map { _1.scrub.chomp("/") }
          found = found.grep_v(%r{(?:\A|/)\.{0,2}\z}).map { |file| folder == "." ? file : "#{folder}/#{file}" }
          found.reject { |file| code.key?(file) || left_out?(file) }.sort
        end

        # Every file that could be an input.
        def all
          files = walk(nil, []).reject { |file| code.key?(file) }
          files - ignored(files)
        end

        def code_files = code.select { |_, kind| kind == :file }.keys

        def ignored(files)
          files = files.grep_v(%r{\A(?:\.\.|~)(?:/|\z)})
          files.empty? ? [] : @project.git.ignored(files)
        end

        # By ctime, which also shows a file that was changed back, or moved into place.
        def touched_since?(file, time) = stat(file).then { |stat| !stat.nil? && stat.file? && stat.ctime > time }

        def new_since?(file, time) = [file, File.dirname(file)].all? { |each| stat(each)&.ctime&.>(time) }

        def left_out?(file)
          file.match?(SCRATCH) || file.match?(OURS) || @outputs.include?(file) || earlier_output?(file) ||
            stat(file).then { |stat| stat&.file? && @redirected.include?(identity(stat)) }
        end

        private

        def path(file) = file.match?(%r{\A~(?:/|\z)}) ? File.expand_path(file) : @project.path(file)

        def stat(file)
          File.stat(path(file))
        rescue SystemCallError, ArgumentError
          nil
        end

        def identity(stat) = [stat.dev, stat.ino]

        def large_digest(file)
          File.open(path(file), "rb") do |io|
            Enumerator.produce { io.read(LARGEST_READ) || raise(StopIteration) }.map { Core.digest([_1]) }.join
          end
        end

        # A new template can take another's place without any code naming it, so listings keep those.
        def code
          @code ||= begin
            tests = @test_files || TestFiles.new(@project, []).all
            files = @project.source_paths.grep_v(TEMPLATE) | tests
            files.flat_map { |file| folders_of(file) }.to_h { [_1, :folder] }.merge(files.to_h { [_1, :file] })
          end
        end

        def folders_of(file) = file.split("/").then { |parts| (1...parts.size).map { parts.first(_1).join("/") } }

        def earlier_output?(file)
          file.end_with?(*OUTPUT_ENDINGS) && !file.start_with?("spec/", "test/", "app/", "lib/") &&
            File.binread(path(file), 512).to_s.match?(OUR_OUTPUT)
        rescue SystemCallError
          false
        end

        def walk(folder, above)
          names = Dir.children(@project.path(folder || "."), encoding: Encoding::UTF_8).select(&:valid_encoding?).sort
          files = names.map { |name| [*folder, name].join("/").sub(/\A~/, "./~") }
          files.reject { |file| file.match?(NOT_WALKED) || left_out?(file) }.flat_map { |file| visit(file, above) }
        rescue SystemCallError
          []
        end

        def visit(file, above)
          stat = stat(file)
          return [file] if stat&.file?

          stat&.directory? && !above.include?(identity(stat)) ? walk(file, [*above, identity(stat)]) : []
        end
      end
    end
  end
end
