# frozen_string_literal: true

require "fileutils"
require "rbconfig"
require "tmpdir"

# A throw-away project in which the specs run the real `mutagen`.
class TempProject
  CHECKOUT = File.expand_path("../..", __dir__)
  FIXTURES = File.join(CHECKOUT, "spec/fixtures/projects")
  MUTAGEN = [RbConfig.ruby, File.join(CHECKOUT, "exe/mutagen")].freeze

  def self.base = @base ||= File.realpath(Dir.mktmpdir("mutagen-spec"))

  def self.remove_all
    return unless @base

    FileUtils.chmod_R("u+w", @base)
    FileUtils.rm_rf(@base)
    @base = nil
  end

  attr_reader :root

  # `fixture` is a folder: a name under spec/fixtures/projects, or an absolute path. `files` are written over it.
  def initialize(fixture = nil, files = {}, name: "project")
    @root = File.join(Dir.mktmpdir("project", self.class.base), name)
    fixture ? FileUtils.cp_r(File.expand_path(fixture, FIXTURES), root) : FileUtils.mkdir_p(root)
    files.each { |file, content| write(file, content) }
  end

  def path(file) = File.expand_path(file, root)
  def exist?(file) = File.exist?(path(file))
  def read(file) = File.read(path(file), encoding: "UTF-8")
  def delete(file) = FileUtils.rm_r(path(file))
  def copy(name: "copy") = self.class.new(root, {}, name: name)

  def write(file, content)
    FileUtils.mkdir_p(File.dirname(path(file)))
    File.binwrite(path(file), content)
  end

  def edit(file, from, to)
    text = read(file)
    raise ArgumentError, "#{file} does not contain #{from.inspect}" unless text.include?(from)

    write(file, text.sub(from) { to })
  end

  # Runs `mutagen` to its end and gives a Command::Result.
  def mutagen(*arguments, timeout: 180, **options) = start(*arguments, **options).wait(timeout: timeout)

  # Starts `mutagen` and gives the running Command.
  def start(*arguments, chdir: ".", **options)
    arguments = arguments.map(&:to_s)
    report = report_path(arguments)&.then { |file| File.expand_path(file, path(chdir)) }
    Command.new([*MUTAGEN, *arguments], chdir: path(chdir), report: report, **options)
  end

  # Runs any other command in the project.
  def run(*argv, timeout: 180, chdir: ".", **options)
    Command.new(argv, chdir: path(chdir), **options).wait(timeout: timeout)
  end

  def git(*arguments)
    result = run("git", "-c", "user.name=spec", "-c", "user.email=spec@example.invalid", *arguments)
    raise "git #{arguments.join(" ")} failed: #{result.inspect}" unless result.status.zero?

    result.stdout
  end

  private

  def report_path(arguments)
    return unless %w[run merge].include?(arguments.first)

    flags = arguments.each_cons(2).to_h
    name = flags["--shard"] ? "shard-#{flags["--shard"].sub("/", "-of-")}" : "report"
    flags.fetch("--output", "mutagen-results/#{name}.json")
  end
end
