# frozen_string_literal: true

module MutagenWorker
  module Rails
    # Chooses which of the files that tests loaded may be loaded ahead of them: libraries, and whatever is autoloaded.
    # Any other, such as db/seeds.rb or a routes file, is run for its effects, and those belong to the test that ran it.
    class LateFiles
      def initialize(root)
        @root = folders([root])
        @gems = folders(Gem.path)
        @autoloaded = folders(::ActiveSupport::Dependencies.autoload_paths | zeitwerk_folders)
        @libraries = folders($LOAD_PATH)
      end

      # Returns the app's files and the libraries', each in the order given.
      def sort_out(paths)
        own, others = paths.grep(/\.rb\z/).partition { |path| app_file?(path) }
        [own.select { within?(_1, @autoloaded) }, others.select { within?(_1, @autoloaded + @libraries) }]
      end

      private

      def zeitwerk_folders = ::Rails.autoloaders.flat_map(&:dirs)

      # A bundle may be installed inside the project.
      def app_file?(path) = within?(path, @root) && !within?(path, @gems)

      def within?(path, folders) = path.b.start_with?(*folders)

      def folders(list) = list.select { File.directory?(_1) }.map { File.join(File.realpath(_1), "").b }
    end
  end
end
