# frozen_string_literal: true

module Mutagen
  class Engine
    # The cache on disk: a document that is replaced whole, and beside it a log that takes each verdict as it comes,
    # so that even SIGKILL loses none.
    class CacheFiles
      def initialize(project, settings, suite, progress, enabled:)
        @project = project
        @settings = settings
        @suite = suite
        @progress = progress
        @enabled = enabled
        @path = project.path(settings.cache_path)
      end

      def enabled? = @enabled

      # The stored cache, and the digests of all that it must be compared with but the sources and tests.
      def open(source_paths)
        return [nil, {}] unless enabled?

        @inputs = Project::Format1Inputs.new(@project, outputs)
        @found = read_both
        stored, outside_files = Core::StoredCache.read(*@found)
        [stored, { **@inputs.digests(source_paths + @suite.known_files), **outside(outside_files), **setting_digests }]
      end

      # Once the trace is known.
      def start(run)
        return unless enabled?

        require "pathname"
        files = run.outside_files.map { |path| Pathname(path).relative_path_from(@project.root).to_s }
        run.add_outside_files(JSON.generate(outside(files)))
        @started = true
        writing do
          replace(run.cache_document(nil))
          @log = File.open(log_path, "ab")
        end
      end

      def append(run)
        lines = run.cache_log
        writing { @log.syswrite(lines) } if @log && !lines.empty?
      end

      def finish(run)
        return unless @started

        changed = @inputs.changed_files
        return writing { undo(changed) } if changed.any?

        meanwhile, = Core::StoredCache.read(*read_both)
        writing { replace(run.cache_document(meanwhile)) }
      end

      private

      def log_path = "#{@path}.log"

      def outputs = [@path, log_path, *@settings.own_files]

      def read_both = [@path, log_path].map { |path| File.file?(path) ? Files.read(path, "the cache") : "" }

      def outside(files) = files.to_h { |file| [file, @inputs.digest_of(file)] }

      def setting_digests
        values = @settings.values_for(:cache)
        values.merge(test_runner: @suite.framework, coverage: @settings.coverage != false)
              .to_h { |name, value| ["the setting #{name}", Core.digest([JSON.generate([value])])] }
      end

      def replace(document)
        Files.write(@path, document)
        delete(log_path)
      end

      # Nothing says which verdicts saw the old content and which the new.
      def undo(changed)
        @progress.warning("#{changed.first(3).join(", ")} changed during the run, so its verdicts were not cached.")
        [@path, log_path].zip(@found) { |path, content| content.empty? ? delete(path) : Files.write(path, content) }
      end

      def delete(path)
        File.delete(path)
      rescue Errno::ENOENT
        nil
      end

      def writing
        yield
      rescue SystemCallError => e
        @progress.warning("cannot write the cache #{@settings.cache_path}: #{Error.reason(e)}") unless @warned
        @warned = true
        @log = nil
      end
    end
  end
end
