# frozen_string_literal: true

require_relative "../worker/probes/calls"

module Mutagen
  module Activation
    # Answers the probes without switching any mutant on, and appends the id of each one reached to a file.
    class Tracker
      # `probes` holds the ids that each probe stands for.
      def initialize(probes, path)
        # Written at once, since the process may leave by `exit!`, fork, or fake the file system.
        @file = File.open(path, "a+b").tap { |file| file.sync = true }
        known = File.file?(path) ? @file.each_line(chomp: true).to_h { |id| [id, true] } : {}
        @probes = probes.map { |ids| ids.reject { |id| known.key?(id) } }
      end

      def install
        MutagenWorker.recorder = self
        MutagenWorker::ARMED.replace(@probes.map(&:any?))
      end

      def hit(probe)
        MutagenWorker::ARMED[probe] = false
        @file.write(@probes[probe].map { |id| "#{id}\n" }.join)
        nil
      end

      def compared(*) = nil
      def computed(*) = nil
      def decided(*) = nil
    end
  end
end
