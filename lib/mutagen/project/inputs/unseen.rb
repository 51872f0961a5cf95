# frozen_string_literal: true

module Mutagen
  class Project
    class Inputs
      # All that a program might read where no worker can watch: the project's files, and the variables that they name.
      class Unseen
        ENV_READ = /\bENV(?:\[|\.(?:fetch|key\?|include\?|has_key\?)[( ])\s*["'](\w+)["']/
        # As in `KEY = "MODE"`, in a file that has `ENV[KEY]`.
        QUOTED_NAME = /["']([A-Z][A-Z\d_]+)["']/
        USES_ENV = /\b(?:ENV|environ|getenv)\b/
        IN_SCRIPT = /(?:\$[{(]?|process\.env\.)([A-Za-z_]\w*)/
        SCRIPT = /\.(?:sh|bash|[cm]?js)\z|Makefile\z/
        ALWAYS_READ = %w[SPEC_OPTS SEED TZ DATABASE_URL].freeze
        # These differ between machines without changing what tests do.
        NEVER_COMPARED = %w[BUNDLE_GEMFILE HOME PATH PWD TMPDIR OLDPWD _].freeze

        def initialize(files)
          @files = files
        end

        def digest(paths)
          names = (paths + @files.code_files).flat_map { |file| variables_in(file) } | ALWAYS_READ
          variables = ENV.slice(*(names - NEVER_COMPARED)).sort.flatten
          Core.digest(paths.flat_map { |file| [file, @files.digest(file)] } + variables)
        end

        private

        def variables_in(file)
          text = @files.text(file, LARGEST_TEXT) or return []
          patterns = text.match?(USES_ENV) ? [ENV_READ, QUOTED_NAME] : []
          patterns << IN_SCRIPT if text.start_with?("#!") || file.match?(SCRIPT)
          patterns.flat_map { |pattern| text.scan(pattern).flatten }
        end
      end
    end
  end
end
