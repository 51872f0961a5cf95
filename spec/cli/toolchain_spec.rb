# frozen_string_literal: true

RSpec.describe "building the extension" do
  let(:folder) { project_with({}) }

  def configure(env) = folder.run(RbConfig.ruby, "#{TempProject::CHECKOUT}/ext/mutagen_ruby/extconf.rb", env: env)

  it "has a whole cargo workspace among the gem's files" do
    files = Gem::Specification.load("#{TempProject::CHECKOUT}/mutagen.gemspec").files
    files.each { |file| folder.write(file, File.binread(File.join(TempProject::CHECKOUT, file))) }
    expect(folder.run("cargo", "metadata", "--no-deps", "--offline", "--format-version", "1")).to exit_with(0)
  end

  it "says what to install when Rust and libclang are missing" do
    result = configure("PATH" => folder.root, "CARGO" => nil, "LIBCLANG_PATH" => folder.root)
    expect(result).to exit_with(1)
    expect(result.stderr).to include("https://rustup.rs", "apt install libclang-dev")
    expect(folder.exist?("Makefile")).to be(false)
  end

  it "says when Rust is too old" do
    folder.write("cargo", "#!/bin/sh\necho cargo 1.65.0\n")
    File.chmod(0o755, folder.path("cargo"))
    expect(configure("CARGO" => folder.path("cargo")).stderr).to include("cargo is 1.65")
  end
end
