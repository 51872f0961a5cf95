# frozen_string_literal: true

require "json"

# Installs a cache of format 1 as its release would have written it on this machine. Only the digests of Ruby's version,
# the locale and the gems differ, and the digest of all inputs that ties each line of the log to its document.
class ReleasedCache
  PATH = ".mutagen_cache.json"

  # This runs as the command does: outside our bundle, which would hide gems.
  LOCALIZE = <<~RUBY
    require "json"
    cache = JSON.parse($stdin.read)
    gems = Gem.path.flat_map { |folder| Dir.glob("specifications/*", base: folder) }.sort
    { "the Ruby version" => [RUBY_ENGINE, RUBY_VERSION], "the locale" => [Encoding.find("locale").name],
      "the set of gems" => gems }.each { |name, parts| cache["snapshot"]["shared"][name] = Mutagen::Core.digest(parts) }
    state = Mutagen::Core.digest([JSON.generate(cache.values_at("generation", "snapshot"))])
    puts state, JSON.generate(cache)
  RUBY

  def initialize(file)
    @file = file
  end

  def install_in(project)
    result = project.run(RbConfig.ruby, "-r", "#{TempProject::CHECKOUT}/lib/mutagen", "-e", LOCALIZE,
                         stdin: File.read(@file))
    raise result.inspect unless result.status.zero?

    state, document = result.stdout.lines(chomp: true)
    project.write(PATH, document)
    log = "#{@file}.log"
    project.write("#{PATH}.log", File.read(log).gsub(/^\{"state":"\K\h+/, state)) if File.exist?(log)
  end
end
