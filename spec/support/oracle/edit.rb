# frozen_string_literal: true

class Oracle
  # One mutant of a report, as a change to a file.
  class Edit
    DECLARED_ENCODING = /\A(?:#![^\n]*\n)?[ \t]*#[^\n]*?coding[ \t]*[:=][ \t]*([\w.-]+?)(?:-unix|-dos|-mac)?(?![\w.-])/i
    UNJUDGED = %w[Ignored Pending].freeze

    # The judged mutants of a parsed report.
    def self.all_in(report) = listed_in(report).reject { |edit| UNJUDGED.include?(edit.status) }

    def self.listed_in(report)
      report.fetch("files").flat_map do |file, entry|
        entry.fetch("mutants").map { |mutant| new(file, entry.fetch("source"), mutant) }
      end
    end

    attr_reader :file

    def initialize(file, source, mutant)
      @file = file
      @source = source
      @mutant = mutant
    end

    def id = @mutant.fetch("id")
    def status = @mutant.fetch("status")
    def reason = @mutant["statusReason"]
    def load_time? = @mutant["static"] == true
    def replacement = @mutant.fetch("replacement")
    def original = @source[index("start")...index("end")]
    def line = position("start").first

    # Equal for two edits that give the same program.
    def program = [file, position("start"), position("end"), replacement]

    def mutated_text = @source[0, index("start")] + replacement + @source[index("end")..]

    # The bytes to write over the file's present `bytes`.
    def apply(bytes)
      encoding = encoding_of(bytes)
      unless bytes.dup.force_encoding(encoding).scrub.encode("UTF-8", undef: :replace) == @source
        raise Error, "#{file} is not the file in the report; run Mutagen again"
      end

      mutated_text.encode(encoding).b
    end

    def to_s = "#{file}:#{position("start").join(":")} #{id} #{original.inspect} -> #{replacement.inspect}"

    private

    def position(side) = @mutant.fetch("location").fetch(side).values_at("line", "column")

    # Lines and columns start at 1, and columns count UTF-16 code units.
    def index(side)
      line, column = position(side)
      lines = @source.lines
      before = lines.fetch(line - 1, "").encode("UTF-16LE").byteslice(0, (column - 1) * 2)
      lines.first(line - 1).sum(&:length) + before.length
    end

    def encoding_of(bytes)
      declared = Encoding.find(bytes.b[DECLARED_ENCODING, 1] || "UTF-8")
      [Encoding::BINARY, Encoding::US_ASCII].include?(declared) ? Encoding::UTF_8 : declared
    end
  end
end
