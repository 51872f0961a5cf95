# frozen_string_literal: true

module MutagenWorker
  module Frameworks
    # Loads the files of a suite whose tests are methods of classes, and knows which file defined each class.
    class TestFiles
      # The block gives the test classes so far.
      def initialize(manifest, &classes)
        @manifest = manifest
        @classes = classes
        @homes = {}.compare_by_identity
      end

      def extend_load_path = $LOAD_PATH.unshift(*@manifest[:load_paths])

      def load(skipped)
        run(@manifest[:preludes])
        @manifest[:test_files].each { |file| load_file(file) unless skipped[file] }
        run(@manifest[:postludes])
      end

      # Two `describe` blocks may have one name.
      def class_keys
        seen = Hash.new(0)
        @classes.call.to_h do |klass|
          name = "#{@homes[klass]&.delete_prefix(@manifest[:root])}:#{klass.name}"
          [klass, "#{name}:#{seen[name] += 1}"]
        end
      end

      def place_of(klass, method_name)
        file, line = klass.instance_method(method_name).source_location
        file = nil unless file&.start_with?(@manifest[:root])
        { files: [file, @homes[klass]].compact.uniq, line: file ? line : 1 }
      end

      private

      def run(snippets) = snippets.each { |code| TOPLEVEL_BINDING.eval(code, "-e") }

      def load_file(file)
        known = @classes.call.size
        require file
        @classes.call.drop(known).each { |klass| @homes[klass] = file }
      end
    end
  end
end
