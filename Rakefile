# frozen_string_literal: true

require "rbconfig"
require "rubygems/package"
require_relative "rakelib/target_ruby"

desc "Build the extension into lib/ (MUTAGEN_PROFILE=dev builds it unoptimised)"
task :compile do
  # Bindings depend on the Ruby. The system's shares its build with plain cargo commands.
  ruby = TargetRuby.current
  ruby.compile(RbConfig::CONFIG["prefix"] == "/usr" ? "target" : "target/ruby-#{ruby.version}")
end

def package(spec)
  mkdir_p "pkg", verbose: false
  Gem::Package.build(spec, false, false, "pkg/#{spec.file_name}")
end

desc "Build the source gem into pkg/"
task :build do
  package(Gem::Specification.load("mutagen.gemspec"))
end

desc "Build a gem for this platform and all its Rubies, or those in RUBIES, into pkg/; installing it needs no Rust"
task "build:platform" do
  rubies = TargetRuby.all
  puts "Building for Ruby #{rubies.map(&:version).join(", ")}"
  # In one folder, only the bindings are built again for each.
  rubies.each { |ruby| ruby.compile("target/platform") }
  spec = Gem::Specification.load("mutagen.gemspec").dup
  # With its version, a gem for macOS would serve only that release.
  spec.platform = Gem::Platform.local.to_s.sub(/darwin-\d+\z/, "darwin")
  spec.required_ruby_version = [">= #{rubies.first.version}", "< #{rubies.last.version.succ}.dev"]
  spec.extensions = []
  spec.files = spec.files.grep_v(%r{\A(Cargo\.|crates/|ext/)}) + rubies.map(&:library)
  package(spec)
end

desc "Install the gem in each supported way and run it (several minutes)"
task "spec:install" do
  ruby Gem.bin_path("rspec-core", "rspec"), "spec/install/installed_gem.rb"
end

task default: :compile
