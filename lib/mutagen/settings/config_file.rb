# frozen_string_literal: true

require "psych"

module Mutagen
  class Settings
    # Reads `.mutagen.yml`. Scalars stay text until Values reads them, because YAML's own typing turns `2,5` into 25.
    class ConfigFile
      SAME_NAME = %w[
        include exclude test_runner tests test_command timeout_multiplier minimum_timeout boot_timeout memory_limit
        coverage incremental cache_path load_time ignore_failing skip_calls skip_subjects disabled_filters seed
        fail_under score baseline require output
      ].freeze
      KEYS = SAME_NAME.to_h { |key| [key, key.to_sym] }.merge(
        "mutators" => :operators, "mutators.enabled" => :operators, "parallel" => :jobs, "sampling" => :sample
      ).freeze

      # Flags whose key has another name.
      FLAG_NAMES = { "jobs" => "parallel", "sample" => "sampling", "operators" => "mutators" }.freeze

      # `anchored` entries may exist only to be referred to, so their keys can be anything.
      Entry = Struct.new(:value, :line, :anchored)

      def initialize(path)
        @path = path
        @anchors = {}
      end

      def values
        root = document&.then { |node| convert(node) } || {}
        raise UsageError, "#{@path}: expected lines of `key: value`, such as `fail_under: 80`" unless root.is_a?(Hash)

        settings_in(root, "").to_h
      end

      private

      def document
        roots = Psych.parse_stream(text).children.map(&:root).reject { |node| null?(node) }
        refuse(roots[1].start_line + 1, "a second YAML document starts here; remove the `---`") if roots.size > 1
        roots.first
      rescue Psych::SyntaxError => e
        refuse(e.line, "not valid YAML: #{[e.problem, e.context].compact.join(" ")}. " \
                       "Indent with spaces, and quote a value that starts with `*`.")
      end

      def text
        File.read(@path, mode: "rb:BOM|UTF-8").encode("UTF-8").scrub
      rescue SystemCallError, EncodingError => e
        raise UsageError, "cannot read #{@path}: #{Error.reason(e)}"
      end

      def null?(node) = node.scalar? && node.plain && node.value.match?(/\A(~|null|)\z/i)

      def convert(node)
        return resolve(node) if node.alias?

        value = if node.mapping? then mapping(node)
                elsif node.sequence? then node.children.map { |child| convert(child) }.flatten.compact.uniq
                elsif !null?(node) then node.value
                end
        @anchors[node.anchor] = value
      end

      def resolve(node)
        @anchors.fetch(node.anchor) { refuse(node.start_line + 1, "no anchor `&#{node.anchor}` comes earlier") }
      end

      def mapping(node)
        entries = node.children.each_slice(2).with_object({}) do |(key, value), found|
          name = convert(key).to_s.delete_prefix(":")
          refuse(key.start_line + 1, "`#{name}` is already set on line #{found[name].line}") if found.key?(name)
          found[name] = Entry.new(convert(value), key.start_line + 1, !value.alias? && !value.anchor.nil?)
        end
        with_merged(entries)
      end

      def with_merged(entries)
        merged = [entries.delete("<<")&.value].flatten.grep(Hash)
        merged.reduce(entries) { |own, inherited| inherited.merge(own) }
      end

      def settings_in(entries, section)
        entries.flat_map do |name, entry|
          key = section + name
          next settings_in(entry.value, "#{key}.") if key == "mutators" && entry.value.is_a?(Hash)
          next unknown(key, entry) unless KEYS.key?(key)

          entry.value ? [[KEYS[key], Settings.read(KEYS[key], entry.value, "#{@path}:#{entry.line}: #{key}")]] : []
        end
      end

      def unknown(key, entry)
        entry.anchored ? [] : refuse(entry.line, Spelling.unknown("key", key, KEYS.keys, aliases: FLAG_NAMES))
      end

      def refuse(line, problem) = raise(UsageError, "#{@path}:#{line}: #{problem}")
    end
  end
end
