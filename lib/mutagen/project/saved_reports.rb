# frozen_string_literal: true

module Mutagen
  class Project
    # Reads the reports that earlier runs left.
    class SavedReports
      def initialize(settings)
        @settings = settings
      end

      def load(path)
        Core::Report.check_size(path, File.size?(path) || 0)
        Core::Report.parse(path, Files.read(path, "the report"))
      end

      # The one that `--report` names, or else the newest, or nil.
      def latest = latest_path&.then { |path| load(path) }

      def latest!
        latest or raise UsageError, "there is no saved report at #{@settings.output}. Run `mutagen run` first."
      end

      def older_than?(path) = File.file?(path) && File.mtime(latest_path) < File.mtime(path)

      private

      def latest_path
        shards = Dir["#{Settings::RESULTS}/shard-*.json"]
        @settings.report || [@settings.output, *shards].select { File.file?(_1) }.max_by { File.mtime(_1) }
      end
    end
  end
end
