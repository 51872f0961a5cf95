# frozen_string_literal: true

module MutagenWorker
  # What a process saw, as lines of JSON appended to a file: it outlasts a crash, and forks and spawned Rubies can
  # add to it. The core reads it (journal.rs). The json gem is not used, as loading it would change the app.
  class Journal
    UNSAFE = /["\\\x00-\x1f]/

    attr_reader :path

    def initialize(path)
      @path = path
      @file = File.open(path, "ab")
    end

    def write(event, **fields) = @file.syswrite("#{json({ event => fields })}\n")

    # For lists of whole numbers, which are long and need no escaping.
    Numbers = Struct.new(:list)

    private

    def json(value)
      case value
      when Numbers then "[#{value.list.join(",")}]"
      when Hash then "{#{value.map { |key, item| "\"#{key}\":#{json(item)}" }.join(",")}}"
      when Array then "[#{value.map { |item| json(item) }.join(",")}]"
      when String then "\"#{utf8(value).gsub(UNSAFE) { |char| format("\\u%04x", char.ord) }}\""
      when nil then "null"
      else value.to_s
      end
    end

    # Text with no declared encoding, as under LANG=C, is most often UTF-8.
    def utf8(text)
      text = text.dup.force_encoding(Encoding::UTF_8) if [Encoding::BINARY, Encoding::US_ASCII].include?(text.encoding)
      text.encode(Encoding::UTF_8, invalid: :replace, undef: :replace).scrub
    end
  end
end
