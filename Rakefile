# frozen_string_literal: true

require "rbconfig"
require "rubygems/package"

abi = RUBY_VERSION[/\d+\.\d+/]
library = "lib/mutagen/#{abi}/mutagen_ruby.#{RbConfig::CONFIG["DLEXT"]}"

desc "Build the extension into lib/ (MUTAGEN_PROFILE=dev builds it unoptimised)"
task :compile do
  # Bindings depend on the Ruby. The system's shares its build with plain cargo commands.
  target = RbConfig::CONFIG["prefix"] == "/usr" ? "target" : "target/ruby-#{abi}"
  environment = { "CARGO_TARGET_DIR" => File.expand_path(ENV.fetch("CARGO_TARGET_DIR", target)) }
  build = "tmp/extension/#{abi}"
  mkdir_p build, verbose: false
  system(environment, RbConfig.ruby, File.expand_path("ext/mutagen_ruby/extconf.rb"), chdir: build) or abort
  system(ENV.fetch("MAKE", "make"), "install", "sitearchdir=#{File.expand_path("lib")}", chdir: build) or abort
end

def package(spec)
  mkdir_p "pkg", verbose: false
  Gem::Package.build(spec, false, false, "pkg/#{spec.file_name}")
end

desc "Build the source gem into pkg/"
task :build do
  package(Gem::Specification.load("mutagen.gemspec"))
end

desc "Build a gem for this platform and Ruby into pkg/; installing it needs no Rust"
task "build:platform" => :compile do
  spec = Gem::Specification.load("mutagen.gemspec").dup
  spec.platform = Gem::Platform::CURRENT
  spec.required_ruby_version = "~> #{abi}.0"
  spec.extensions = []
  spec.files = spec.files.grep_v(%r{\A(Cargo\.|crates/|ext/)}) + [library]
  package(spec)
end

desc "Install the gem in each supported way and run it (several minutes)"
task "spec:install" do
  ruby Gem.bin_path("rspec-core", "rspec"), "spec/install/installed_gem.rb"
end

task default: :compile
