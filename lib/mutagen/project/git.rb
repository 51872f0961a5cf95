# frozen_string_literal: true

module Mutagen
  class Project
    # Asks git what changed. It never changes the repository.
    class Git
      # Spelled out, so that the user's git configuration cannot alter the diff's form.
      DIFF = %w[
        diff --relative --find-renames --unified=0 --text --no-color --no-ext-diff --no-textconv --ignore-submodules
        --src-prefix=a/ --dst-prefix=b/
      ].freeze

      FETCH_ADVICE = "This is a shallow clone: set `fetch-depth: 0` on actions/checkout, or run " \
                     "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`."

      def initialize(root)
        @root = root
      end

      # The project's folder within its repository, such as "services/shop/". Every run needs it, so it starts no git.
      def prefix
        top = @root
        top = File.dirname(top) until File.exist?(File.join(top, ".git")) || top == "/"
        top == "/" ? "" : "#{@root}/".delete_prefix("#{top}/")
      end

      # From the merge base with `ref` to the working tree, for files with those extensions.
      def diff_since(ref, extensions)
        patterns = extensions.map { |extension| "*#{extension}" }
        run(*DIFF, merge_base(ref), "--", *patterns)
      end

      def untracked = run("ls-files", "--others", "--exclude-standard", "-z").scrub.split("\0")

      private

      def merge_base(ref)
        shallow = run("rev-parse", "--is-shallow-repository").start_with?("true")
        commit = attempt("rev-parse", "--verify", "--quiet", "--end-of-options", "#{ref}^{commit}")
        raise UsageError, "--since: git knows no commit `#{ref}`. #{ref_advice(ref, shallow)}" unless commit

        base = attempt("merge-base", commit.chomp, "HEAD")
        return base.chomp if base

        raise UsageError, "--since: `#{ref}` and HEAD have no merge base. " \
                          "#{shallow ? FETCH_ADVICE : "Name the branch that this one started from."}"
      end

      def ref_advice(ref, shallow)
        return "Did you mean `origin/#{ref}`?" if attempt("rev-parse", "--verify", "--quiet", "origin/#{ref}")

        shallow ? FETCH_ADVICE : "Check the name, or get it with `git fetch`."
      end

      def attempt(*arguments)
        output, _, status = capture(arguments)
        output if status.success?
      end

      def run(*arguments)
        output, errors, status = capture(arguments)
        status.success? ? output : raise(UsageError, "--since: git #{arguments.first} failed: #{errors.scrub.strip}")
      end

      def capture(arguments)
        require "open3"
        Open3.capture3({ "GIT_OPTIONAL_LOCKS" => "0", "GIT_LITERAL_PATHSPECS" => nil }, "git", *arguments, chdir: @root)
      rescue Errno::ENOENT
        raise UsageError, "--since needs git, which is not on the PATH. Install it, or pass a diff with --in-diff."
      end
    end
  end
end
