# frozen_string_literal: true

require_relative "../../rakelib/target_ruby"

# These compile the extension several times, so they are not named as specs. `rake spec:install` runs them.
RSpec.describe "an installed Mutagen" do # rubocop:disable Metrics/BlockLength
  include Shop

  let(:project) { shop }
  let(:home) { File.join(File.dirname(project.root), "gem home") }
  let(:env) do
    { "GEM_HOME" => home, "GEM_PATH" => [home, *Gem.path].join(File::PATH_SEPARATOR),
      "CARGO_TARGET_DIR" => ENV.fetch("CARGO_TARGET_DIR", File.join(TempProject::CHECKOUT, "target/install")) }
  end

  # The files that a commit would hold, with no build beside them.
  let(:source) do
    checkout = TempProject::CHECKOUT
    names = project.git("-C", checkout, "ls-files", "--cached", "--others", "--exclude-standard", "-z").split("\0")
    paths = names.to_h { |name| [name, File.join(checkout, name)] }.select { |_, path| File.file?(path) }
    project_with(paths.transform_values { |path| File.binread(path) })
  end

  def succeed(folder, *command, **variables)
    expect(folder.run(RbConfig.ruby, "-S", *command, env: env.merge(variables), timeout: 1800)).to exit_with(0)
  end

  def install(task, **variables)
    succeed(source, "rake", task)
    succeed(project, "gem", "install", "--local", "--no-document", *Dir[source.path("pkg/*.gem")], **variables)
    source.delete(".")
  end

  def ruby(*arguments, **variables) = project.run(RbConfig.ruby, *arguments, env: env.merge(variables))

  def expect_it_to_work(*launcher, **variables)
    result = ruby(*launcher, "run", "--format", "json", **variables)
    expect(result).to exit_with(1)
    report = JSON.parse(result.stdout)
    expect(by_place(report)).to eq(Shop::VERDICTS)
    expect_activation(by_place(report, "id").fetch("lib/tax.rb:2"), **variables)
  end

  def expect_activation(id, **variables)
    script = ["-rmutagen/activate", "-Ilib", "-rtax", "-e", "p Tax.gross(6, 2)"]
    script.unshift("-rbundler/setup") if project.exist?("Gemfile")
    expect(ruby(*script, "MUTAGEN_MUTANTS" => id, **variables)).to have_attributes(stdout: "4\n", stderr: "")
  end

  it "runs from the source gem" do
    install("build")
    expect_it_to_work("#{home}/bin/mutagen")
  end

  it "runs from a Gemfile's git line" do
    project.write("Gemfile", "gem 'rspec'\ngem 'mutagen', git: 'file://#{commit(source).root}', branch: 'main'\n")
    succeed(project, "bundle", "install")
    expect_it_to_work("-S", "bundle", "exec", "mutagen")
  end

  it "runs from the platform gem with no Rust on the PATH, in every Ruby" do
    folders = ENV.fetch("PATH").split(File::PATH_SEPARATOR).reject { |folder| File.exist?("#{folder}/cargo") }
    path = { "PATH" => folders.join(File::PATH_SEPARATOR) }
    install("build:platform", **path)
    expect_it_to_work("#{home}/bin/mutagen", **path)
    TargetRuby.all.each do |ruby|
      result = project.run(ruby.program, "#{home}/bin/mutagen", "list", "--format", "json", env: { "GEM_HOME" => home })
      expect(by_place(JSON.parse(result.stdout)).keys).to eq Shop::VERDICTS.keys
    end
  end
end
