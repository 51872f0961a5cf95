# frozen_string_literal: true

module Mutagen
  module Watching
    # What lasts from one round to the next.
    class Session
      attr_reader :saves

      def initialize(project, settings, console)
        @console = console
        @boots = {}
        @saves = Saves.new(project, settings) { |path| @boots.values.any? { |boot| boot.written_by_tests?(path) } }
      end

      def boot_for(framework) = @boots[framework] ||= KeptBoot.new(@console)

      def booted? = @boots.any?

      # True once: Rails' `test:prepare` costs a boot, and a red test is more often the cause.
      def may_prepare? = !@prepared && (@prepared = true)

      def close = @boots.each_value(&:close)
    end
  end
end
