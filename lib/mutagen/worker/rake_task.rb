# frozen_string_literal: true

# Prints, as JSON, what the project's `rake test` would load. It runs no task. See Mutagen::Project::RakeTask.

answer = $stdout.dup
$stdout.reopen($stderr)
require_relative "bundle"
MutagenWorker::Bundle.set_up if ENV.key?("BUNDLE_GEMFILE")
require "rake"
require "rake/testtask"
require "shellwords"

Rake.application.init("rake", [])
Rake.application.raw_load_rakefile

kinds = [Rake::TestTask, *(Minitest::TestTask if defined?(Minitest::TestTask))]
owner = ->(action) { action.binding.receiver.then { |it| it if kinds.any? { it.is_a?(_1) } } if action.is_a?(Proc) }
reached = ->(task) { [task, *task.all_prerequisite_tasks].flat_map(&:actions).filter_map(&owner).uniq }
root = %w[test spec default].filter_map { |name| Rake.application.lookup(name) }.find { |task| reached.call(task).any? }
tasks = root ? reached.call(root) : []

loads = tasks.map do |task|
  if task.is_a?(Rake::TestTask)
    options = task.ruby_opts.join(" ").shellsplit.join("\0").gsub(/(?<=\A-[rI]|\0-[rI])\0/, "").split("\0")
    values = ->(flag) { options.select { _1.start_with?(flag) }.map { _1.delete_prefix(flag) } }
    { files: FileList[*task.file_list].to_a, load_paths: task.libs.flatten + values.call("-I"),
      preludes: values.call("-r").map { |name| "require #{name.dump}" } }
  else
    { files: Dir[*task.test_globs], load_paths: task.libs, preludes: [task.test_prelude, task.framework].compact }
  end
end

# The default task may run a linter too.
named = root&.name == "default" ? [root, *root.all_prerequisite_tasks].select { _1.actions.any?(&owner) } : [*root]

require "json"
lists = %i[files load_paths preludes].to_h { |key| [key, loads.flat_map { _1[key] }.uniq] }
answer.write(JSON.generate(**lists, names: named.map(&:name), runs_more: root && !root.actions.all?(&owner)))
answer.flush
exit!(0)
