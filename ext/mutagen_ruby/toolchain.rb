# frozen_string_literal: true

require "rbconfig"

# Finds what building the extension needs, and says what to install where it cannot.
class MutagenToolchain
  # The workspace's edition and syntax need this release.
  RUST = Gem::Version.new("1.88")

  LIBCLANG_FOLDERS = %w[
    /usr/lib/llvm{,-,/}*/lib{,64} /usr/lib64/llvm*/lib{,64} /usr/local/llvm*/lib /{opt/homebrew,usr/local}/opt/llvm*/lib
    /usr/lib/*-linux-* /usr/{,local/}lib{,64} /Library/Developer/CommandLineTools/usr/lib
    /Applications/Xcode.app/Contents/Developer/Toolchains/XcodeDefault.xctoolchain/usr/lib
  ].freeze
  LIBCLANG_FILES = "libclang{,-[0-9]*}.{so,so.*,dylib}"

  def cargo = @cargo ||= on_path(ENV.fetch("CARGO", "cargo"))

  # The newest, since recent Rubies' headers need a recent clang.
  def libclang
    @libclang ||= if chosen_libclang
                    chosen_libclang if File.file?(chosen_libclang) || libclang_in?(chosen_libclang)
                  else
                    Dir.glob(LIBCLANG_FOLDERS).select { |folder| libclang_in?(folder) }
                       .max_by { |folder| folder[/llvm\D?(\d+)/, 1].to_i }
                  end
  end

  def system_ruby?
    RbConfig::CONFIG["prefix"] == "/usr" && File.identical?(on_path("ruby").to_s, RbConfig.ruby)
  end

  def missing = @missing ||= [rust_problem, libclang_problem, headers_problem].compact

  private

  def chosen_libclang = ENV.fetch("LIBCLANG_PATH", "").then { |path| path unless path.empty? }
  def libclang_in?(folder) = Dir.glob(LIBCLANG_FILES, base: folder).any?

  def on_path(program)
    ENV.fetch("PATH", "").split(File::PATH_SEPARATOR).map { |folder| File.expand_path(program, folder) }
       .find { |path| File.file?(path) && File.executable?(path) }
  end

  def rust_problem
    version = cargo && IO.popen([cargo, "--version"], &:read)[/\d+\.\d+/]
    return if version && Gem::Version.new(version) >= RUST

    found = version ? "cargo is #{version}" : "there is no working cargo on the PATH"
    "It needs Rust #{RUST} or later, and #{found}. Install Rust from https://rustup.rs."
  end

  def libclang_problem
    return if libclang

    found = chosen_libclang ? "LIBCLANG_PATH (#{chosen_libclang}) holds none" : "none was found"
    "It needs libclang, and #{found}. Install it (apt install libclang-dev, dnf install clang-devel, " \
      "apk add clang-dev or xcode-select --install), or set LIBCLANG_PATH to its folder."
  end

  def headers_problem
    return if File.exist?(File.join(RbConfig::CONFIG["rubyhdrdir"], "ruby.h"))

    "It needs Ruby's headers. Install them (apt install ruby-dev or dnf install ruby-devel)."
  end
end
