# frozen_string_literal: true

module MutagenWorker
  # Says what a path is to the project, and spells it as it would be on any machine. Paths are bytes.
  class Places
    SYSTEM = %w[/proc /sys /dev /etc /usr /private/etc /tmp /private/tmp].freeze
    RUBY_FOLDERS = %w[rubylibprefix rubyarchdir sitedir sitearchdir vendordir vendorarchdir bindir].freeze
    # Project::Inputs::Files has the same list.
    SCRATCH = %r{\A(?:(?:spec|test)/(?:dummy|internal)/)?
                 (?:(?:tmp|log|storage|coverage|\.git|\.bundle)(?:/|\z)|db/.*\.(?:sqlite3?|db)(?:-\w+)*\z)}x
    # Taken early, so that neither a test's stubs nor our own spies see these calls.
    ABSOLUTE = File.method(:absolute_path)
    REALPATH = File.method(:realpath)
    PATH = File.method(:path)
    STREAM = IO

    attr_reader :home

    def initialize(manifest, scratch, home)
      @root = manifest[:root].b
      @inside = folder(@root)
      @home = home
      @sources = manifest[:sources]
      tests = manifest[:test_command] ? [] : manifest[:test_files] || manifest[:known_tests]
      @tests = tests.to_a.flat_map { |path| [path.b, real(path.b)] }.to_h { |path| [path, true] }
      @unwatched = folders([*SYSTEM, ENV.fetch("TMPDIR", nil)])
      @libraries = folders([scratch, ABSOLUTE.call("../../..", __dir__)])
      @gems_known = nil
      @names = {}
    end

    def absolute(path, base = nil) = ABSOLUTE.call(path, base).b

    # The path that a method's argument names. Nil for an open file or its descriptor.
    def of(target)
      return if STREAM === target || Integer === target # rubocop:disable Style/CaseEquality -- it may be a mock

      absolute(PATH.call(target))
    rescue TypeError
      nil
    end

    # Nil for a path that is no input of the project's.
    def name(path) = @names.fetch(path) { @names[path] = find_name(path) }

    def source?(path) = @sources.key?(path)

    def code?(path) = source?(path) || @tests.key?(path)

    def project?(path) = "#{path}/".start_with?(@inside) && !library?(path)

    # Whether a backtrace's file is the project's code or tests.
    def own_code?(file) = !file.empty? && !name(absolute(file)).nil?

    def spell(path)
      return "." if path == @root
      return path.delete_prefix(@inside).sub(/\A~/, "./~") if path.start_with?(@inside)
      return "~#{path.delete_prefix(@home)}" if @home.size > 1 && "#{path}/".start_with?("#{@home}/")

      from, to = [@root, path].map { |each| each.split("/") }
      shared = from.zip(to).take_while { |ours, theirs| ours == theirs }.size
      [*[".."] * (from.size - shared), *to.drop(shared)].join("/")
    end

    def real(path)
      REALPATH.call(path).b
    rescue SystemCallError
      path
    end

    private

    def find_name(path)
      return if library?(path)
      return spell(path).then { |name| name unless name.match?(SCRATCH) } if project?(path)

      target = real(path)
      return find_name(target) if target != path && (project?(target) || library?(target))

      spell(path) unless "#{path}/".start_with?(*@unwatched)
    end

    def library?(path)
      learn_libraries
      "#{path}/".start_with?(*@libraries)
    end

    # Bundler moves the gems' folders, and a spawned Ruby gets here before RubyGems has loaded. Asking for Gem.path
    # would settle it too early.
    def learn_libraries
      paths = ::Gem.instance_variable_get(:@paths) if defined?(::Gem)
      known = [paths, defined?(::RbConfig::CONFIG), paths && ::Gem.loaded_specs.size]
      return if known == @gems_known

      @gems_known = known
      @libraries |= folders(::RbConfig::CONFIG.values_at(*RUBY_FOLDERS)) if known[1]
      @libraries |= folders(paths.path) if paths
      @libraries |= folders(unpacked_gems) if paths
    end

    def unpacked_gems
      ::Gem.loaded_specs.values.map { |spec| spec.full_gem_path.b }.grep(%r{/gems/[^/]+\z})
           .reject { |path| path.start_with?(@inside, *@libraries) }
    end

    # A folder that holds the project cannot be ignored.
    def folders(paths)
      paths = paths.compact.map(&:b).grep(%r{\A/}).flat_map { |path| [folder(path), folder(real(path))] }
      paths.uniq.reject { |path| @inside.start_with?(path) }
    end

    def folder(path) = "#{path.chomp("/")}/"
  end
end
