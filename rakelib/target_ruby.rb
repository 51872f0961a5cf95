# frozen_string_literal: true

require "fileutils"
require "open3"
require "rbconfig"

# A Ruby that the extension can be built for.
class TargetRuby
  OLDEST = Gem::Version.new("3.0")
  # This Ruby's gems and bundle would break another.
  UNBUNDLED = ENV.keys.grep(/\A(?:RUBYOPT|RUBYLIB|GEM_HOME|GEM_PATH|BUNDLE)/).to_h { |name| [name, nil] }.freeze
  QUESTION = 'puts RUBY_ENGINE, RUBY_VERSION[/\d+\.\d+/], RbConfig.ruby, RbConfig::CONFIG["host_cpu"]'

  attr_reader :version, :program

  def self.current = new(RUBY_VERSION[/\d+\.\d+/], RbConfig.ruby)

  # One of each minor version, oldest first. RUBIES names their programs, as PATH names folders.
  def self.all
    named = ENV.fetch("RUBIES", "").split(File::PATH_SEPARATOR).reject(&:empty?)
    found = named.map { |program| at(program) || abort("RUBIES: #{program} is no MRI 3.0 or later for this processor") }
    found = [current, *installed.filter_map { |program| at(program) }] if named.empty?
    found.uniq(&:version).sort_by { |ruby| Gem::Version.new(ruby.version) }
  end

  # On the PATH, and where bin/setup and the version managers put them.
  def self.installed
    homes = ["/opt/ruby-*", "/opt/rubies/*", *ENV.fetch("MUTAGEN_TOOLS", nil)&.then { |tools| "#{tools}/ruby-*" },
             "#{Dir.home}/{.rbenv/versions,.rubies,.rvm/rubies,.asdf/installs/ruby,.local/share/mise/installs/ruby}/*",
             "#{Dir.home}/.local/share/mutagen/ruby-*"]
    folders = ENV.fetch("PATH").split(File::PATH_SEPARATOR) + Dir.glob(homes).map { |home| "#{home}/bin" }
    folders.map { |folder| File.join(folder, "ruby") }
  end

  def self.at(program)
    return unless File.file?(program) && File.executable?(program)

    answer, = Open3.capture3(UNBUNDLED, program, "-rrbconfig", "-e", QUESTION)
    engine, version, real_program, cpu = answer.lines(chomp: true)
    is_fit = engine == "ruby" && Gem::Version.new(version) >= OLDEST && cpu == RbConfig::CONFIG["host_cpu"]
    new(version, real_program) if is_fit
  end

  def initialize(version, program)
    @version = version
    @program = program
  end

  def library = "lib/mutagen/#{version}/mutagen_ruby.#{RbConfig::CONFIG["DLEXT"]}"

  # Builds the extension into lib/. `target` is cargo's folder, unless the environment names one.
  def compile(target)
    environment = UNBUNDLED.merge("CARGO_TARGET_DIR" => File.expand_path(ENV.fetch("CARGO_TARGET_DIR", target)))
    build = FileUtils.mkdir_p("tmp/extension/#{version}").first
    system(environment, program, File.expand_path("ext/mutagen_ruby/extconf.rb"), chdir: build) or abort
    make = [ENV.fetch("MAKE", "make"), "install", "sitearchdir=#{File.expand_path("lib")}"]
    system(UNBUNDLED, *make, chdir: build) or abort
  end
end
