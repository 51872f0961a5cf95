# frozen_string_literal: true

require_relative "../worker/opening"

module Mutagen
  module Watching
    # Keeps a standby from round to round, and starts another once anything that it has read or listed has changed.
    class KeptBoot
      OF_ONE_ROUND = %i[sources probe_count method_probes skipped_files].freeze

      attr_reader :standby

      def initialize(console)
        @console = console
        @standby = Processes::Standby.new
      end

      # Before a run's first boot. `manifest` is in the launcher's scratch folder.
      def attend(launcher, project, settings, manifest)
        return if manifest[:test_command]

        conditions = conditions_of(project, manifest)
        changes = @found && changes_since(conditions, manifest[:sources])
        return if changes&.empty? && (@found[:unfit] || standby.alive?)

        why = changes&.any? ? "#{changes.first(3).join(", ")} changed" : "the process that was kept has died"
        @console.note("Booting again: #{why}.") if changes
        @inputs = Project::Inputs.new(project, [settings.cache_path, *settings.own_files])
        start(launcher, settings.boot_timeout, conditions, manifest[:sources])
      end

      def written_by_tests?(path) = standby.change_log.include?(" #{path}\0".b)

      def close = standby.close

      private

      def start(launcher, timeout, conditions, sources)
        @found = nil
        found = standby.start(launcher, within: timeout) or return
        @conditions = conditions
        @passed = sources.slice(*found[:passed])
        @uses = found[:uses].map { |name| name.dup.force_encoding(Encoding::UTF_8).scrub }
        @inputs.digests_of(@uses)
        @console.note("The boot #{found[:unfit]}, so each round boots afresh.") if found[:unfit]
        @found = found
      end

      # Autoloaders and Bootsnap have listed the files that there are.
      def conditions_of(project, manifest)
        { "the choice of tests" => manifest.except(*OF_ONE_ROUND, :test_files, :known_tests),
          "the list of files" => [manifest[:sources].keys, project.test_paths, manifest[:test_files]],
          **Project::Inputs.new(project, []).toolchain }
      end

      def changes_since(conditions, sources)
        test_file, requires = @found[:opening]
        files = @passed.reject { |path, text| sources[path] == text }.keys
        files << test_file if test_file && MutagenWorker::Opening.requires_of(test_file) != requires
        inputs = @inputs.changed_since_start(@uses, [], []).flatten.map { Project::Inputs.describe(_1) }
        conditions.reject { |name, value| @conditions[name] == value }.keys |
          inputs | files.map { File.basename(_1).force_encoding(Encoding::UTF_8) }
      end
    end
  end
end
