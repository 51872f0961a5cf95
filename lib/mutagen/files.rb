# frozen_string_literal: true

module Mutagen
  # Reads and writes whole files.
  module Files
    class << self
      def read(path, what = nil)
        File.binread(path)
      rescue SystemCallError => e
        raise UsageError, "cannot read #{[what, path].compact.join(" ")}: #{Error.reason(e)}"
      end

      # Readers see the old content or the new, and a failure leaves the old. Raises SystemCallError.
      def write(path, content)
        return File.binwrite(path, content) if device?(path)

        path = File.realpath(path) if File.exist?(path)
        make_folder(File.dirname(path))
        temporary = "#{path}.#{Process.pid}.tmp"
        File.binwrite(temporary, content)
        File.rename(temporary, path)
      ensure
        File.delete(temporary) if temporary && File.exist?(temporary)
      end

      def write!(path, content)
        write(path, content)
      rescue SystemCallError => e
        raise UsageError, "cannot write #{path}: #{Error.reason(e)}"
      end

      def check_writable(path)
        raise Errno::EISDIR if path.end_with?("/") || File.directory?(path)
        return if device?(path)

        write("#{path}.#{Process.pid}", "")
        File.delete("#{path}.#{Process.pid}")
      rescue SystemCallError => e
        raise UsageError, "cannot write #{path}: #{Error.reason(e)}"
      end

      # Such as /dev/stdout or a named pipe, which a rename would replace.
      def device?(path) = path.start_with?("/dev/std", "/dev/fd/") || (File.exist?(path) && !File.file?(path))

      def make_folder(path)
        return if File.directory?(path)

        require "fileutils"
        FileUtils.mkdir_p(path)
      end
    end
  end
end
