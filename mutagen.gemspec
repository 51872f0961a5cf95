# frozen_string_literal: true

require_relative "lib/mutagen/version"

Gem::Specification.new do |spec|
  spec.name = "mutagen"
  spec.version = Mutagen::VERSION
  spec.authors = ["The Mutagen contributors"]
  spec.summary = "Fast mutation testing for Ruby and Rails"
  spec.description = "Makes small edits to your code and reports the ones that your RSpec or Minitest suite misses."
  spec.license = "MIT"
  spec.required_ruby_version = ">= 3.0"
  spec.metadata["rubygems_mfa_required"] = "true"

  # Cargo refuses a crate that lacks a target that its manifest names, so the crates' tests come too.
  patterns = %w[LICENSE README.md docs/*.md exe/* lib/**/*.rb sig/**/*.rbs Cargo.{toml,lock} {crates,ext}/**/*.*]
  spec.files = Dir.glob(patterns, base: __dir__)
  spec.bindir = "exe"
  spec.executables = ["mutagen"]
  spec.extensions = ["ext/mutagen_ruby/extconf.rb"]
end
