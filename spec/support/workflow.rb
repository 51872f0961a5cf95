# frozen_string_literal: true

require "yaml"

# Plays the jobs of a workflow in examples/workflows: shell steps for real, and actions as what they do to files.
class Workflow
  # `caches` and `artifacts` map a key or a name to files by path.
  attr_reader :caches, :artifacts
  # The key of the cache that the last job started from.
  attr_reader :restored

  def initialize(name, repository, caches: {})
    @jobs = YAML.safe_load_file(File.join(TempProject::CHECKOUT, "examples/workflows", name)).fetch("jobs")
    @repository = repository
    @caches = caches
    @artifacts = {}
  end

  def matrix(job) = @jobs.dig(job, "strategy", "matrix")

  # Runs a job in a clone of its own, and gives the result of its last shell step.
  def run(job, context)
    @machine = TempProject.new
    @result = nil
    @context = context.dup
    @jobs.fetch(job).fetch("steps").each do |step|
      next if @result && @result.status != 0 && !step.key?("if")

      inputs = step.fetch("with") { step.fetch("env", {}) }.transform_values { |value| expand(value.to_s) }
      step.key?("run") ? shell(step, inputs) : act(step["uses"][%r{/(.*)@}, 1], inputs)
    end
    @result
  end

  private

  def expand(text) = text.gsub(/\$\{\{ (\S+) }}/) { @context.fetch(Regexp.last_match(1)).to_s }

  def shell(step, env)
    runner = TempProject.new(nil, { "outputs" => "" })
    env = env.merge("GITHUB_ACTIONS" => "true", "GITHUB_OUTPUT" => runner.path("outputs"))
    @result = @machine.run("bash", "-e", "-c", step["run"], env: env)
    runner.read("outputs").scan(/^(\w+)=(.*)/) { |name, value| @context["steps.#{step["id"]}.outputs.#{name}"] = value }
  end

  def act(action, inputs)
    case action
    when "checkout" then checkout(inputs.fetch("fetch-depth", "1"), inputs["ref"])
    when "setup-ruby" then @machine.run("bundle", "install", "--local")
    when "cache/restore" then restore(inputs["restore-keys"].split)
    when "cache/save" then caches[inputs["key"]] = files(inputs["path"])
    when "upload-artifact" then artifacts[inputs["name"]] = files(inputs["path"])
    when "download-artifact" then download(inputs["pattern"], inputs["path"])
    else raise "#{action} is not simulated"
    end
  end

  def checkout(depth, ref)
    @machine.git("clone", *(["--depth", depth] if depth != "0"), "file://#{@repository.root}", ".")
    @machine.git("checkout", ref) if ref
  end

  def files(glob) = Dir.glob(glob, base: @machine.root).to_h { |file| [file, File.binread(@machine.path(file))] }

  def restore(prefixes)
    @restored = prefixes.filter_map { |prefix| caches.keys.reverse.find { |key| key.start_with?(prefix) } }.first
    caches[restored]&.each { |file, bytes| @machine.write(file, bytes) }
  end

  def download(pattern, folder)
    artifacts.select { |name, _| File.fnmatch?(pattern, name) }.each do |name, saved|
      saved.each { |file, bytes| @machine.write(File.join(folder, name, File.basename(file)), bytes) }
    end
  end
end
