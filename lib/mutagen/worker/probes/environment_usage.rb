# frozen_string_literal: true

require_relative "bundling"
require_relative "spy"
require_relative "uses"

module MutagenWorker
  # Notes the environment variables that are read.
  class EnvironmentUsage
    BY_NAME = %i[[] fetch key? has_key? include? member? assoc].freeze
    WHOLE = %i[to_h to_hash to_a each each_pair each_key each_value keys values select filter reject except invert
               inspect key value? has_value? rassoc].freeze
    NEVER = %w[HOME PATH PWD TMPDIR BUNDLE_GEMFILE].freeze
    # Libraries read these, and they differ between machines without changing what tests do.
    OF_THE_MACHINE = /\A(?:_|(?:BUNDLE|GEM|RUBY|MUTAGEN|GITHUB_|RUNNER_|XDG_|SSH_|LC_|RBENV|BOOTSNAP_|TERM).*|
                      TMP|TEMP|USER|USERNAME|LOGNAME|HOSTNAME|SHELL|OLDPWD|LANG|COLUMNS|LINES|COLORTERM|NO_COLOR|
                      PAGER|EDITOR|VISUAL|DISPLAY)\z/x

    def initialize(places)
      @places = places
    end

    def watch
      Spy.before(ENV.singleton_class, *BY_NAME) { |_, (name)| read(name) }
      Spy.before(ENV.singleton_class, :values_at, :slice) { |_, names| names.each { |name| read(name) } }
      Spy.before(ENV.singleton_class, *WHOLE) { Uses.note("env:*") if own_code? }
    end

    private

    def read(name)
      return if !name.is_a?(String) || NEVER.include?(name)

      Uses.note("env:#{name}") if !(Bundling.now? || name.b.match?(OF_THE_MACHINE)) || own_code?
    end

    def own_code? = @places.own_code?(Spy.calling_file)
  end
end
