# frozen_string_literal: true

module Mutagen
  class Project
    # Asks git what changed. It never changes the repository.
    class Git
      # Spelled out, so that the user's git configuration cannot alter the diff's form.
      DIFF = %w[
        diff --relative --find-renames --unified=0 --text --no-color --no-ext-diff --no-textconv --ignore-submodules
      ].freeze

      FETCH_ADVICE = "This is a shallow clone: set `fetch-depth: 0` on actions/checkout, or run " \
                     "`git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'`."

      def initialize(root)
        @root = root
      end

      # The top of the repository, or nil. Every run needs it, so it starts no git.
      def top
        folder = @root
        folder = File.dirname(folder) until File.exist?(File.join(folder, ".git")) || folder == "/"
        folder unless folder == "/"
      end

      # The project's folder within its repository, such as "services/shop/".
      def prefix = top ? "#{@root}/".delete_prefix("#{top}/") : ""

      # From that commit to the working tree, with `under` put before each path.
      def diff(commit, patterns, under: "")
        run(*DIFF, "--src-prefix=a/#{under}", "--dst-prefix=b/#{under}", commit, "--", *patterns)
      end

      def changed_files(commit) = run(*DIFF.grep_v(/unified/), "--name-only", "-z", commit, "--").scrub.split("\0")

      # A clone knows its remote's. One that CI has made, or a repository with no remote, has only the usual names.
      def default_branch
        named = attempt("symbolic-ref", "--quiet", "--short", "refs/remotes/origin/HEAD")&.chomp
        usual = %w[main master trunk].then { |names| names.map { "origin/#{_1}" } + names }
        [*named, *usual].find { |name| commit?(name) } or
          raise UsageError, "--changed: git knows no default branch here. Fetch it, or name it with --since."
      end

      def commit?(name) = !attempt("rev-parse", "--verify", "--quiet", "#{name}^{commit}").nil?

      def untracked = run("ls-files", "--others", "--exclude-standard", "-z").scrub.split("\0")

      def ignored(files)
        output, = capture(%w[check-ignore -z --stdin], stdin_data: files.map { |file| "./#{file}\0" }.join)
        output.force_encoding(Encoding::UTF_8).split("\0").map { |file| file.delete_prefix("./") }
      rescue UsageError
        [] # Without git, nothing is ignored.
      end

      # The commit at which that commit has the submodule in that folder, or nil.
      def submodule_commit(commit, folder) = run("ls-tree", commit, "--", folder)[/\A160000 commit (\h+)/, 1]

      def empty_tree = run("hash-object", "-t", "tree", File::NULL).chomp

      def merge_base(ref)
        shallow = run("rev-parse", "--is-shallow-repository").start_with?("true")
        commit = attempt("rev-parse", "--verify", "--quiet", "--end-of-options", "#{ref}^{commit}")
        raise UsageError, "--since: git knows no commit `#{ref}`. #{ref_advice(ref, shallow)}" unless commit

        base = attempt("merge-base", commit.chomp, "HEAD")
        return base.chomp if base

        raise UsageError, "--since: `#{ref}` and HEAD have no merge base. " \
                          "#{shallow ? FETCH_ADVICE : "Name the branch that this one started from."}"
      end

      private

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

      # In a hook, these name the repository in a way that holds only at its top.
      def environment
        unset = ["GIT_LITERAL_PATHSPECS", *(%w[GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR] if top)]
        unset.to_h { |name| [name, nil] }.merge("GIT_OPTIONAL_LOCKS" => "0")
      end

      def capture(arguments, **options)
        require "open3"
        Open3.capture3(environment, "git", *arguments, chdir: @root, **options)
      rescue Errno::ENOENT
        raise UsageError, "--since needs git, which is not on the PATH. Install it, or pass a diff with --in-diff."
      end
    end
  end
end
