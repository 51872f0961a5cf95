# frozen_string_literal: true

# Writes a Makefile that calls cargo. It needs no gem, so it also works where rb_sys is not packaged.

require "rbconfig"
require "shellwords"
require_relative "toolchain"

toolchain = MutagenToolchain.new
abort "Mutagen cannot be built.\n#{toolchain.missing.join("\n")}" if toolchain.missing.any?

profile = ENV.fetch("MUTAGEN_PROFILE", "release")
abort "MUTAGEN_PROFILE must be release or dev, not #{profile}" unless %w[release dev].include?(profile)

# Without a shared cargo folder the build takes hundreds of megabytes that nothing will use again.
shared_target = ENV.fetch("CARGO_TARGET_DIR", nil)
target = File.expand_path(shared_target || "cargo-target")

environment = { "CARGO_TARGET_DIR" => target, "LIBCLANG_PATH" => toolchain.libclang }
# Setting RUBY makes cargo rebuild what a plain `cargo clippy` has built, so a dev build sets it only when it must.
environment["RUBY"] = RbConfig.ruby unless profile == "dev" && toolchain.system_ruby?

macos = RUBY_PLATFORM.include?("darwin")
# With the tests' features, a dev build reuses what `cargo test --workspace` has compiled.
as_for_tests = profile == "dev" && !macos ? %w[--workspace --lib --examples] : []
cargo = [
  "env", *environment.map { |name, value| "#{name}=#{value}" }, toolchain.cargo, macos ? "rustc" : "build",
  "--profile", profile, "--manifest-path", File.join(__dir__, "Cargo.toml"), *as_for_tests,
  *(["--", "-C", "link-arg=-Wl,-undefined,dynamic_lookup"] if macos)
]
built = File.join(target, profile == "dev" ? "debug" : "release", "libmutagen_ruby.#{macos ? "dylib" : "so"}")
folder = "$(DESTDIR)$(sitearchdir)/mutagen/#{RUBY_VERSION[/\d+\.\d+/]}"
library = "#{folder}/mutagen_ruby.#{RbConfig::CONFIG["DLEXT"]}"

def recipe(*words) = Shellwords.join(words).gsub("$", "$$")

# The library is renamed into place, because writing over one that a process has loaded crashes that process.
File.write("Makefile", <<~MAKEFILE)
  sitearchdir = #{RbConfig::CONFIG["sitearchdir"]}

  .PHONY: all install clean

  all:
  \t@#{recipe(*cargo)}

  install: all
  \t@mkdir -p "#{folder}"
  \t@#{recipe("cp", built)} "#{library}.new"
  \t@mv -f "#{library}.new" "#{library}"
  \t@rm -rf cargo-target

  clean:
  \t@rm -rf cargo-target
MAKEFILE
