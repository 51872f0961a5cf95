# frozen_string_literal: true

module Mutagen
  class Settings
    # Reads values as people type them, in a flag or in the file. Each method takes a String or an Array of them.
    module Values
      # Says what was expected; the caller adds where.
      class Invalid < StandardError; end

      NUMBER = /\d+(?:\.\d+)?|\.\d+/
      BOOLEANS = { "true" => true, "yes" => true, "on" => true, "false" => false, "no" => false, "off" => false }.freeze
      SECONDS = { "ms" => 0.001, "" => 1, "s" => 1, "sec" => 1, "seconds" => 1, "m" => 60, "min" => 60 }.freeze
      DURATION = /\A(?:(#{NUMBER})\s*h)?\s*(?:(#{NUMBER})\s*m(?:in)?)?\s*(?:(#{NUMBER})\s*s(?:ec)?)?\z/
      MAX_COUNT = (1 << 32) - 1

      class << self
        def text(typed)
          invalid("one value", typed) unless typed.is_a?(String) && !typed.strip.empty?
          typed
        end

        def list(typed)
          invalid("a list", typed) if typed.is_a?(Hash)
          Array(typed).map { |item| text(item) }
        end

        # A comma inside braces belongs to the glob.
        def globs(typed) = list(typed).flat_map { |item| item.split(/,\s+(?![^{]*})/) }
        def words(typed) = list(typed).flat_map { |item| item.split(/[\s,]+/) }.reject(&:empty?).uniq
        def names(typed) = words(typed).map { |item| word(item).tr("-", "_") }
        def operators(typed) = names(typed).tap { |list| invalid("at least one operator", typed) if list.empty? }

        def boolean(typed) = BOOLEANS.fetch(word(typed)) { invalid("true or false", typed) }

        def choice(typed, known)
          word(typed).tap { |name| raise Invalid, Spelling.unknown("value", name, known) unless known.include?(name) }
        end

        def coverage(typed) = BOOLEANS.fetch(word(typed)) { choice(typed, %w[true false simplecov]) }
        def test_runner(typed) = (choice(typed, %w[rspec minitest test_unit]) unless word(typed) == "auto")

        # Nil is one for each core. `parallel: true` means that too, and `parallel: false` means one.
        def jobs(typed)
          return if word(typed) == "auto" || BOOLEANS[word(typed)]
          return 1 if BOOLEANS.key?(word(typed))

          count(typed) || invalid("`auto` or a number from 1", typed)
        end

        def whole_number(typed)
          number = word(typed)[/\A\d+\z/]&.to_i
          number && number.bit_length <= 64 ? number : invalid("a whole number from 0", typed)
        end

        def percentage(typed)
          number = word(typed)[/\A(#{NUMBER})\s*%?\z/o, 1]&.to_f
          number && number <= 100 ? number : invalid("a score from 0 to 100", typed)
        end

        def multiplier(typed)
          number = word(typed)[/\A(#{NUMBER})x?\z/o, 1].to_f
          number.positive? && number <= MAX_COUNT ? number : invalid("a positive number such as 3.0", typed)
        end

        # Nil is all of them.
        def amount(typed)
          return { count: count(typed) } if count(typed)

          percent = word(typed)[/\A(#{NUMBER})\s*%\z/o, 1].to_f
          invalid("a share such as 25% or a count such as 500", typed) unless percent.positive? && percent <= 100
          { percent: percent } if percent < 100
        end

        def shard(typed)
          index, total = word(typed).match(%r{\A(\d+)\s*/\s*(\d+)\z})&.captures&.map { |part| count(part) }
          invalid("N/TOTAL with N from 1 to TOTAL, such as 1/4", typed) unless index && total && index <= total
          { index: index, total: total }
        end

        def seconds(typed)
          number, unit = word(typed).match(/\A(#{NUMBER})\s*([a-z]*)\z/o)&.captures
          invalid("seconds, such as 5 or 500ms", typed) unless SECONDS.key?(unit) && number.to_f <= MAX_COUNT
          number.to_f * SECONDS[unit]
        end

        # In seconds. Nil is no limit.
        def duration(typed)
          return if word(typed) == "none"

          parts = word(typed).sub(/\A#{NUMBER}\z/o, '\0s').match(DURATION)&.captures || []
          total = parts.inject(0.0) { |sum, part| (sum * 60) + part.to_f }
          total.positive? && total <= MAX_COUNT ? total : invalid("a duration such as 90s, 10m or 1h30m", typed)
        end

        # A bare number is megabytes, unless it only makes sense as bytes.
        def bytes(typed)
          number, unit = word(typed).match(/\A(#{NUMBER})\s*(?:([kmg])i?b?)?\z/o)&.captures
          shift = { "k" => 10, "m" => 20, "g" => 30 }.fetch(unit) { number.to_f < (1 << 20) ? 20 : 0 }
          size = number.to_f * (1 << shift)
          size.between?(1 << 20, 1 << 60) ? size.to_i : invalid("a size such as 512MB or 2GB", typed)
        end

        private

        def word(typed) = text(typed).strip.downcase.delete_prefix(":")
        def count(typed) = word(typed)[/\A\d[\d_]*\z/].to_i.then { |number| number if number.between?(1, MAX_COUNT) }

        def invalid(expected, typed)
          got = { Hash => "a mapping", Array => typed == [] ? "an empty list" : "a list" }
          raise Invalid, "expected #{expected}, got #{got.fetch(typed.class) { typed.to_s.inspect }}"
        end
      end
    end
  end
end
