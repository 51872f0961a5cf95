# frozen_string_literal: true

require_relative "../effects"
require_relative "bundling"
require_relative "spy"
require_relative "uses"

module MutagenWorker
  # Notes that another program was started, which may read anything.
  class ProgramUsage
    STARTERS = %i[system spawn exec `].freeze
    ASKS_VERSION = %r{\A["']?([\w./+-]+)["']?\s+["']?-{0,2}version["']?
                      (?:\s+(?:--[\w-]+|[\d&]?>\s*(?:&\d|/dev/null)))*\s*\z}x

    def initialize(places)
      @places = places
    end

    def watch
      [Kernel, Kernel.singleton_class, Process.singleton_class].each do |owner|
        Spy.before(owner, *STARTERS) { |_, arguments| started(arguments) }
      end
      Spy.before(IO.singleton_class, :popen) { |_, arguments| started(arguments.grep_v(Hash).first(1)) }
      [Kernel, Kernel.singleton_class].each do |owner|
        Spy.before(owner, :open) { |_, (path)| started([path[1..]]) if path.is_a?(String) && path.start_with?("|") }
      end
    end

    private

    # A command of "-" is a fork.
    def started(arguments)
      command = arguments.flatten.grep_v(Hash).map { |word| word.to_s.b }.join(" ")
      return if Bundling.now? || version_check?(command)

      Effects.coming
      Uses.note("program") unless command == "-"
    end

    def version_check?(command)
      program = command[ASKS_VERSION, 1]
      !program.nil? && !(program.include?("/") && @places.project?(@places.absolute(program)))
    end
  end
end
