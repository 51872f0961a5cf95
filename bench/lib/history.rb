# frozen_string_literal: true

require "fileutils"
require "open3"
require "tmpdir"
require_relative "bench"

module Bench
  # A throw-away copy of a git checkout, which moves from commit to commit. Untracked files stay, so local set-up holds.
  class History
    SOURCES = %w[app/*.rb lib/*.rb].freeze
    # Neither the environment nor the repository's own settings may lead git out of the copy.
    GIT = [{ "GIT_INDEX_FILE" => nil, "GIT_COMMON_DIR" => nil }, "git", "--git-dir=.git", "--work-tree=.",
           "-c", "core.hooksPath=#{File::NULL}", "-c", "submodule.recurse=false"].freeze

    attr_reader :root

    def self.copy(project)
      # A linked work tree's copy would still share HEAD with the original.
      unless File.directory?("#{project}/.git") && !File.symlink?("#{project}/.git")
        raise Error, "#{project} has no .git folder of its own; give the top of a clone"
      end

      Dir.mktmpdir("bench") do |folder|
        FileUtils.cp_r(project, "#{folder}/project", preserve: true)
        yield new(File.realpath("#{folder}/project")).tap(&:ignore_untracked)
      end
    end

    def initialize(root)
      @root = root
    end

    # Oldest first. The very first commit has no parent to be compared with.
    def commits(count, last)
      found = git("rev-list", "--first-parent", "--min-parents=1", "--abbrev-commit", "--max-count=#{count}",
                  "--end-of-options", last, "--", *SOURCES).split.reverse
      found.any? ? found : raise(Error, "no commit up to #{last} changes Ruby under app/ or lib/")
    end

    def check_out(commit) = git("checkout", "--quiet", "--force", "--detach", commit)

    def changed_files(commit)
      git("diff-tree", "-r", "-z", "--name-only", "--diff-filter=AM", "#{commit}^", commit).split("\0")
    end

    def last_changed_line(commit, file)
      hunks = git("diff-tree", "--unified=0", "#{commit}^", commit, "--", file).scan(/^@@ \S+ \+(\d+)(?:,(\d+))?/)
      first, count = hunks.last
      first.to_i + [count.to_i - 1, 0].max
    end

    # To --since, an untracked file is part of every change.
    def ignore_untracked
      files = git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
      patterns = files.map { |file| "\n/#{file.gsub(/[\\*?\[ ]/) { "\\#{_1}" }}\n" }
      FileUtils.mkdir_p("#{root}/.git/info")
      File.write("#{root}/.git/info/exclude", patterns.join, mode: "a")
    end

    private

    def git(*arguments)
      output, errors, status = Open3.capture3(*GIT, *arguments, chdir: root)
      raise Error, "git #{arguments.first} failed: #{errors.strip}" unless status.success?

      output.force_encoding("UTF-8").scrub
    end
  end
end
