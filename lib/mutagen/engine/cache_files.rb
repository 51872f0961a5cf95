# frozen_string_literal: true

module Mutagen
  class Engine
    # The cache on disk: a document that is replaced whole, and beside it a log that takes each verdict as it comes,
    # so that even SIGKILL loses none.
    class CacheFiles
      # `saves` are those that `mutagen watch` hears of.
      def initialize(project, settings, suite, progress, saves: nil)
        @project = project
        @settings = settings
        @progress = progress
        @saves = saves
        @history = CacheHistory.new if saves
        @path = project.path(settings.cache_path)
        @inputs = CacheInputs.new(project, settings, suite, [@path, log_path, *settings.own_files])
      end

      def enabled? = @settings.incremental

      # The stored cache, and the digests and texts of all that it must be compared with but the sources and tests.
      def open(source_paths)
        return [nil, {}, []] unless enabled?

        [@path, log_path].each { |path| Outputs.check_replaceable(@project.relative(path)) }
        @found = read_both
        stored, names, outside_files = Core::StoredCache.read(*@found)
        [stored, *@inputs.today(source_paths, names, outside_files)]
      end

      # The planner needs them with no cache too, to find the tests that can see a declaration.
      def add_new_inputs(run) = @inputs.add_new(run)

      # Each time a trace is known.
      def start(run)
        return unless enabled?

        @started = true
        add_new_inputs(run)
        writing do
          @log&.close
          replace(run.cache_document(nil).tap { @history&.replaced(_1) })
          @log = File.open(log_path, "ab")
        end
      end

      def append(run)
        lines = run.cache_log
        return unless @log

        lines ? lines.empty? || writing { @log.syswrite(lines) && @history&.appended(lines) } : start(run)
      end

      def finish(run)
        return unless @started

        add_new_inputs(run)
        changed = @inputs.changed_by_others(run)
        return writing { undo(changed) } if changed.any?

        meanwhile, = Core::StoredCache.read(*read_both)
        writing { replace(run.cache_document(meanwhile)) }
      end

      private

      def log_path = "#{@path}.log"

      def read_both = [@path, log_path].map { |path| File.file?(path) ? Files.read(path, "the cache") : "" }

      def replace(document)
        Files.write(@path, document)
        delete(log_path)
      end

      # Nothing says which verdicts saw the old content and which the new, unless it is known when the change came.
      def undo(changed)
        unless @saves
          @progress.warning("#{changed.first(3).join(", ")} changed during the run, so its verdicts were not cached.")
        end
        kept = @saves&.first_at&.then { |time| @history.before(time) } || @found
        [@path, log_path].zip(kept) { |path, content| content.empty? ? delete(path) : Files.write(path, content) }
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
