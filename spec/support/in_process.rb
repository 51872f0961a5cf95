# frozen_string_literal: true

require "stringio"

# Runs command lines inside the spec's own process, which is far quicker for those that judge no mutant.
module InProcess
  def call(project, *arguments, stdin: "", env: {}, out: StringIO.new)
    err = StringIO.new
    console = Mutagen::CLI::Console.new(input: StringIO.new(stdin), out: out, err: err)
    status = with_environment(env) { Dir.chdir(project.root) { Mutagen::CLI.new(console).call(arguments) } }
    Command::Result.new(status: status, stdout: out.string, stderr: err.string)
  end

  def with_environment(changes)
    before = ENV.to_h
    ENV.replace(before.reject { |name, _| name.match?(Command::AMBIENT) }).update(changes)
    yield
  ensure
    ENV.replace(before)
  end

  # The report of the selected mutants, none of them judged.
  def listing(project, *arguments, **options)
    result = call(project, "list", "--format", "json", *arguments, **options)
    expect(result).to exit_with(0)
    JSON.parse(result.stdout)
  end

  # Saves the report that a run on the Shop project would give.
  def save_report(project, path, *arguments)
    report = listing(project, *arguments)
    report["files"].each do |file, entry|
      entry["mutants"].each { _1["status"] = Shop::VERDICTS.fetch("#{file}:#{_1.dig("location", "start", "line")}") }
    end
    project.write(path, JSON.generate(report))
    report
  end
end
