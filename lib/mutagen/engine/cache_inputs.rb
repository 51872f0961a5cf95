# frozen_string_literal: true

module Mutagen
  class Engine
    # Gives the planner the digests of all that is not code: Ruby, the gems, the settings, and whatever tests were seen
    # to read.
    class CacheInputs
      # `outputs` are the files that this run writes.
      def initialize(project, settings, suite, outputs)
        @project = project
        @settings = settings
        @suite = suite
        @outputs = outputs
        @inputs = Project::Inputs.new(project, outputs, test_files: suite.known_files)
      end

      # Returns the digests and the texts to compare a stored cache with. `outside_files` is given for one of format 1.
      def today(sources, names, outside_files)
        @code = sources | @suite.known_files
        settings = setting_digests(:cache)
        choice = Core.digest((sources - @project.source_paths).sort)
        of_tests = @inputs.toolchain.merge(setting_digests(:map), "the choice of sources" => choice)
        of_tests["the test task"] = Core.digest([JSON.generate(@suite.recipe)]) if @suite.recipe
        digests = { conditions: { of_tests: of_tests, of_verdicts: settings.except(*of_tests.keys) },
                    inputs: @inputs.digests_of(names),
                    old_digests: outside_files ? format1(outside_files).merge(settings) : {} }
        [digests, @inputs.texts_of(names)]
      end

      def add_new(core)
        _, names, written = JSON.parse(core.inputs)
        ours = (names & written.map { |file| "file:#{file}" }).to_h { |name| [name, nil] }
        core.set_inputs(JSON.generate(@inputs.digests_of(names).merge(ours)), @inputs.texts_of(names))
      end

      # A file that the run's own processes changed is no input. Returns the files that someone else has changed.
      def changed_by_others(core)
        names, _, written = JSON.parse(core.inputs)
        ours, theirs = @inputs.changed_since_start(names, @code, written)
        core.set_inputs(JSON.generate(ours.to_h { |name| [name, nil] }), [])
        theirs.map { |name| Project::Inputs.describe(name) }.uniq
      end

      private

      def setting_digests(use)
        effective = { test_runner: @suite.framework, coverage: @settings.coverage != false }
        # Earlier caches do not know this setting, and must stay good.
        @settings.values_for(use).reject { |name, value| name == :kept_files && value.nil? }.to_h do |name, value|
          ["the setting #{name}", Core.digest([JSON.generate([effective.fetch(name, value)])])]
        end
      end

      def format1(outside_files)
        old = Project::Format1Inputs.new(@project, @outputs)
        old.digests(@code.grep_v(Project::TEMPLATE)).merge(outside_files.to_h { |file| [file, old.digest_of(file)] })
      end
    end
  end
end
