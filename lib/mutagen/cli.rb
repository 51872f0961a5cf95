# frozen_string_literal: true

require_relative "../mutagen"
require_relative "cli/announcer"
require_relative "cli/commands/command"
require_relative "cli/console"
require_relative "cli/flags"
require_relative "cli/github"
require_relative "cli/results"
require_relative "cli/usage"

module Mutagen
  # Runs one command line and gives its exit status.
  class CLI
    HELP_FLAGS = %w[--help -h].freeze
    # For the user, or for the user's command.
    MAY_WAIT = %w[exec watch].freeze

    def initialize(console = Console.new)
      @console = console
    end

    def call(argv)
      dispatch(*argv.map { |argument| argument.dup.force_encoding(Encoding::UTF_8) })
    rescue Error => e
      @console.note("mutagen: #{e.message}")
      e.status
    rescue SignalException => e
      128 + e.signo
    rescue StandardError, ScriptError, SystemStackError, NoMemoryError => e
      @console.note("mutagen: internal error; please report it.\n#{e.full_message(highlight: false)}")
      InternalError.new.status
    end

    private

    def dispatch(name = "help", *words)
      own_words = words.take_while { |word| word != "--" }
      broken = [name, *own_words].find { |word| !word.valid_encoding? }
      raise UsageError, "the argument #{broken.inspect} is not UTF-8" if broken

      case name
      when "version", "--version", "-v" then say("mutagen #{VERSION}")
      when "help", *HELP_FLAGS then help(words.grep_v(/\A-/).first)
      else (own_words & HELP_FLAGS).any? ? help(name) : run(Usage.of(name), words)
      end
    end

    def help(name) = say(name ? Usage.of(name).help : Usage.overview)

    def say(text)
      @console.result(text)
      0
    end

    def run(usage, words)
      flags, arguments = Flags.new(usage).parse(words)
      require_relative "cli/commands/#{usage.name}"
      command = Commands.const_get(usage.name.capitalize, false)
                        .new(flags: flags, arguments: arguments, console: @console)
      MAY_WAIT.include?(usage.name) ? command.call : @console.never_silent { command.call }
    end
  end
end
