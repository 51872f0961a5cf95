# frozen_string_literal: true

require "psych"

module Mutagen
  class Settings
    # Has Psych load a file with its scalars left as text, because YAML's own typing turns `2,5` into 25, and with the
    # line of every key, for messages.
    class YamlFile
      MERGE_KEY = "<<"

      def initialize(path)
        @path = path
      end

      # Each value in a mapping is `[line, anchored, value]`. `anchored` says that it defines an anchor.
      def load
        root = document or return
        nodes = root.to_a
        nodes.reject(&:alias?).each { |node| prepare(node) }
        root.to_ruby
      rescue Psych::BadAlias
        refuse_alias(nodes)
      end

      def refuse(line, problem) = raise(UsageError, "#{[@path, *line].join(":")}: #{problem}")

      private

      def document
        roots = Psych.parse_stream(text).children.map(&:root).reject { |node| null?(node) }
        refuse(line_of(roots[1]), "a second YAML document starts here; remove the `---`") if roots.size > 1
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

      def line_of(node) = node.start_line + 1
      def null?(node) = node.scalar? && node.plain && node.value.match?(/\A(~|null|)\z/i)

      def prepare(node)
        node.tag = nil # Psych would build any object that a tag names.
        node.quoted = !null?(node) if node.scalar?
        prepare_mapping(node.children) if node.mapping?
      end

      def prepare_mapping(children)
        check_keys(children.each_slice(2).map(&:first))
        pairs = children.each_slice(2).map { |key, value| [key, key.value == MERGE_KEY ? value : entry(key, value)] }
        # In YAML a mapping's own keys win, but Psych lets `<<` overwrite those above it. So they are given again.
        above = pairs.take(pairs.index { |key, _| key.value == MERGE_KEY } || 0)
        children.replace((pairs + above).flatten(1))
      end

      # Psych would keep the last of two without a word.
      def check_keys(keys)
        keys.each_with_object({}) do |key, lines|
          refuse(line_of(key), "expected a name as the key") if !key.scalar? || null?(key)
          name = key.value = key.value.delete_prefix(":")
          refuse(line_of(key), "`#{name}` is already set on line #{lines[name]}") if lines.key?(name)
          lines[name] = line_of(key)
        end
      end

      def entry(key, value)
        notes = [line_of(key), !value.alias? && !value.anchor.nil?].map { |note| Psych::Nodes::Scalar.new(note.to_s) }
        Psych::Nodes::Sequence.new.tap { |sequence| sequence.children.push(*notes, value) }
      end

      # Psych's error has no line.
      def refuse_alias(nodes)
        stray = nodes.select(&:anchor).uniq(&:anchor).find(&:alias?)
        refuse(line_of(stray), "no anchor `&#{stray.anchor}` comes earlier")
      end
    end
  end
end
