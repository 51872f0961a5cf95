# frozen_string_literal: true

module MutagenWorker
  # The `require`s with which a test file opens. They bring in its helper, and so the framework.
  module Opening
    REQUIRE = /\A\s*require(_relative)?[ (]\s*(["'])([^"'#\\]+)\2\s*\)?\s*(?:#.*)?\z/n
    # The usual ways to name a file beside this one, from before `require_relative`.
    EXPANDED = /\A\s*require[ (]\s*File\.expand_path\((["'])([^"'#\\]+)\1,\s*(__FILE__|__dir__)\)\)?\s*(?:#.*)?\z/n
    NO_CODE = /\A\s*(?:#.*)?\z/n

    class << self
      # What to give `require`, in order.
      def requires_of(path)
        lines = File.binread(path).delete_prefix("\xEF\xBB\xBF".b).lines(chomp: true).grep_v(NO_CODE)
        lines.lazy.map { |line| feature(line, path.b) }.take_while(&:itself).map { _1.force_encoding("UTF-8") }.to_a
      rescue SystemCallError
        []
      end

      private

      def feature(line, path)
        if (match = REQUIRE.match(line))
          match[1] ? File.absolute_path(match[3], File.dirname(path)) : match[3]
        elsif (match = EXPANDED.match(line))
          File.absolute_path(match[2], match[3] == "__FILE__" ? path : File.dirname(path))
        end
      end
    end
  end
end
