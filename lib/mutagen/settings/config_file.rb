# frozen_string_literal: true

require_relative "yaml_file"

module Mutagen
  class Settings
    # Turns the keys of `.mutagen.yml` into settings.
    class ConfigFile
      SAME_NAME = %w[
        include exclude test_runner tests test_command timeout_multiplier minimum_timeout boot_timeout memory_limit
        coverage incremental cache_path load_time ignore_failing skip_calls skip_subjects disabled_filters seed
        fail_under max_survivors score baseline require output quick time_limit kept_files changed_tests
      ].freeze
      KEYS = SAME_NAME.to_h { |key| [key, key.to_sym] }.merge(
        "mutators" => :operators, "mutators.enabled" => :operators, "parallel" => :jobs, "sampling" => :sample
      ).freeze

      # Flags whose key has another name.
      FLAG_NAMES = { "jobs" => "parallel", "sample" => "sampling", "operators" => "mutators" }.freeze

      def initialize(path)
        @path = path
        @file = YamlFile.new(path)
      end

      def values
        root = @file.load || {}
        @file.refuse(nil, "expected lines of `key: value`, such as `fail_under: 80`") unless root.is_a?(Hash)
        settings_in(root, "").to_h
      end

      private

      def settings_in(entries, section)
        # Psych leaves the key there when it has nothing that it can merge.
        @file.refuse(nil, "`<<` takes a mapping, as in `<<: *defaults`") if entries.key?(YamlFile::MERGE_KEY)

        entries.flat_map do |name, (line, anchored, value)|
          key = section + name
          next settings_in(value, "#{key}.") if key == "mutators" && value.is_a?(Hash)
          next setting(key, line, value) if KEYS.key?(key)

          # An entry with an anchor may exist only to be referred to, so its key can be anything.
          anchored ? [] : @file.refuse(line, Spelling.unknown("key", key, KEYS.keys, aliases: FLAG_NAMES))
        end
      end

      def setting(key, line, value)
        return [] unless value

        typed = value.is_a?(Array) ? items_in(value).compact.uniq : value
        [[KEYS[key], Settings.read(KEYS[key], typed, "#{@path}:#{line}: #{key}")]]
      end

      # Not Array#flatten: through aliases, a list can hold itself, or another list a billion times.
      def items_in(value, seen = {}.compare_by_identity)
        return [value] unless value.is_a?(Array)
        return [] if seen.key?(value)

        seen[value] = true
        value.flat_map { |item| items_in(item, seen) }
      end
    end
  end
end
