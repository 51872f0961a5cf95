# frozen_string_literal: true

module MutagenWorker
  # What a file is being opened for.
  class FileMode
    WRITES = File::WRONLY | File::RDWR | File::CREAT
    WRITE_ONLY = File::WRONLY
    REPLACES = File::TRUNC | File::EXCL

    # Takes the arguments that follow the path.
    def self.of(arguments, default = "r")
      mode, = arguments.grep_v(Hash)
      new(mode || arguments.grep(Hash).last&.[](:mode) || default)
    end

    def initialize(mode)
      @flags = mode if mode.is_a?(Integer)
      @letters = mode.to_str[/\A[^:]*/] unless @flags
    end

    def reads? = @flags ? @flags.nobits?(WRITE_ONLY) : @letters.match?(/[r+]/)
    def writes? = @flags ? @flags.anybits?(WRITES) : @letters.match?(/[wa+]/)
    def replaces? = @flags ? @flags.anybits?(REPLACES) : @letters.start_with?("w")
  end
end
