# frozen_string_literal: true

require "yaml"

# Plays the jobs of a workflow in examples/workflows: shell steps for real, and actions as what they do to files.
class Workflow
  # `caches` and `artifacts` map a key or a name to files by path.
  attr_reader :caches, :artifacts

  def initialize(name, repository)
    @jobs = YAML.safe_load_file(File.join(TempProject::CHECKOUT, "examples/workflows", name)).fetch("jobs")
    @repository = repository
    @caches = {}
    @artifacts = {}
  end

  def matrix(job) = @jobs.dig(job, "strategy", "matrix")

  # Runs a job in a clone of its own, and gives the result of its last shell step.
  def run(job, context)
    @machine = TempProject.new
    @result = nil
    @jobs.fetch(job).fetch("steps").each do |step|
      next if @result && @result.status != 0 && !step.key?("if")

      inputs = step.fetch("with") { step.fetch("env", {}) }.transform_values { |value| expand(value.to_s, context) }
      step.key?("run") ? shell(step["run"], inputs) : act(step["uses"][%r{/(.*)@}, 1], inputs)
    end
    @result
  end

  private

  def expand(text, context) = text.gsub(/\$\{\{ (\S+) }}/) { context.fetch(Regexp.last_match(1)).to_s }

  def shell(script, env)
    @result = @machine.run("bash", "-e", "-c", script, env: env.merge("GITHUB_ACTIONS" => "true"))
  end

  def act(action, inputs)
    case action
    when "checkout" then checkout(inputs.fetch("fetch-depth", "1"))
    when "setup-ruby" then @machine.run("bundle", "install", "--local")
    when "cache/restore" then restore(inputs["restore-keys"])
    when "cache/save" then caches[inputs["key"]] = files(inputs["path"])
    when "upload-artifact" then artifacts[inputs["name"]] = files(inputs["path"])
    when "download-artifact" then download(inputs["pattern"], inputs["path"])
    else raise "#{action} is not simulated"
    end
  end

  def checkout(depth) = @machine.git("clone", *(["--depth", depth] if depth != "0"), "file://#{@repository.root}", ".")

  def files(glob) = Dir.glob(glob, base: @machine.root).to_h { |file| [file, File.binread(@machine.path(file))] }

  def restore(prefix)
    caches.select { |key, _| key.start_with?(prefix) }.values.last&.each { |file, bytes| @machine.write(file, bytes) }
  end

  def download(pattern, folder)
    artifacts.select { |name, _| File.fnmatch?(pattern, name) }.each do |name, saved|
      saved.each { |file, bytes| @machine.write(File.join(folder, name, File.basename(file)), bytes) }
    end
  end
end
