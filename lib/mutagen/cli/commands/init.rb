# frozen_string_literal: true

module Mutagen
  class CLI
    module Commands
      # Writes a configuration that says what Mutagen would do anyway, for the user to adjust.
      class Init < Command
        def call
          raise UsageError, "`mutagen init` takes no arguments" if arguments.any?

          existing = Settings::CONFIG_FILES.find { |name| File.exist?(name) }
          raise UsageError, "#{existing} already exists. --force replaces it." if existing && !flags[:force]

          path = existing || Settings::CONFIG_FILES.first
          Files.write!(path, content)
          console.result("Wrote #{path}#{", and added #{ignored} to .gitignore" if ignore_cache}. " \
                         "Try `mutagen run FILE` on one source, and then `mutagen run --changed` on a branch.")
          0
        end

        private

        # The file that is being replaced may be broken.
        def settings = @settings ||= Settings.new

        def ignored = "#{settings.cache_path}*"

        # False if git ignores it already.
        def ignore_cache
          old = File.exist?(".gitignore") ? Files.read(".gitignore") : ""
          return false if old.split.include?(ignored) || project.git.ignored([settings.cache_path]).any?

          line_end = old.include?("\r\n") ? "\r\n" : "\n"
          Files.write!(".gitignore", [old, (line_end if old.match?(/[^\n]\z/n)), ignored, line_end].join)
          true
        end

        def content
          <<~YAML
            # Mutagen's settings. Every key is optional, and flags win.

            # The files to mutate.
            include:
            #{includes.map { |pattern| "  - #{pattern}" }.join("\n")}
            # exclude:
            #   - lib/legacy

            # rspec, minitest or test_unit.
            #{test_runner_line}

            # A run fails below this score.
            # fail_under: 80
            # Or else, with more than so many missed mutants.
            # max_survivors: 0

            # Workers: a number, or auto for one on each core.
            parallel: auto

            # Only these operators, instead of the default set. `all` is every one.
            # mutators:
            #   enabled: [arithmetic, comparison, boolean, conditional, literal]

            # Code that needs no test.
            # skip_calls: [track_event]
            # skip_subjects: ["Legacy::"]
          YAML
        end

        def includes
          found = project.default_include.select { |glob| project.matching(glob).any? }
          parts = Project::LeftOut.code_folders(Dir.glob("{packs,engines,components,gems}/*/{app,lib}/"))
          found += parts.map { |folder| "#{folder.sub(%r{/[^/]+/}, "/*/")}/**/*.rb" }.uniq
          found.empty? ? Project::INCLUDE : found
        end

        def test_runner_line
          suite = Project::TestSuite.new(project, settings)
          "#{"# " if suite.second_framework}test_runner: #{suite.framework}"
        rescue ProjectError
          "# test_runner: rspec"
        end
      end
    end
  end
end
