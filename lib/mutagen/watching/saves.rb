# frozen_string_literal: true

require_relative "../worker/files/changes"

module Mutagen
  module Watching
    # Tells the files that the user saves from those that the tests, Mutagen and editors write along the way.
    class Saves
      POLL_SECONDS = 0.02
      # One save can be several writes and renames.
      QUIET_SECONDS = 0.04
      # Between a write and our hearing of it.
      DELAY_SECONDS = 0.25
      # A program that a test starts may write a file in every round, so only so many rounds in a row follow from that.
      MOST_ECHOES = 2
      OF_EDITORS = %r{(?:\A|/)(?:\.#[^/]*|#[^/]*#|4913|\.DS_Store)\z|(?:~|\.sw[a-px]|\.tmp|___jb_\w+___)\z}

      # The block says whether this round's tests have written a path.
      def initialize(project, settings, &own)
        @project = project
        @own = own
        @folders = Folders.new(project)
        @echoes = 0
        @turn = Mutex.new
        begin_round(project, settings, [])
      end

      # `code` are the files of which a round works from one version throughout.
      def begin_round(project, settings, code)
        outputs = [settings.cache_path, "#{settings.cache_path}.log", settings.output, settings.html_output]
        @files = Project::Inputs::Files.new(project, outputs, [])
        @cache = project.relative(settings.cache_path)
        @settings = settings
        @began = Time.now
        @first_at = @overtaken = nil
        @seen = []
        @earlier = @texts || {}
        @texts = code.to_h { |path| [path, text(path)] }
      end

      # One of those files as the last round began, and as this one did.
      def versions(path) = [@earlier[path], @texts[path]]

      # Whether the user has saved some of that code since the round began.
      def overtaken?
        @turn.synchronize do
          theirs = listen.reject { |path| @own.call(@project.path(path)) }
          @first_at ||= Time.now - DELAY_SECONDS if theirs.any?
          @overtaken ||= theirs.any? { |path| @texts.key?(path) && differs?(path) }
        end
      end

      # As `overtaken?`, but it does not wait to be told. `listed` are files that were there just before the round.
      def disturbed?(listed)
        is_gone = listed.any? { |path| !File.exist?(@project.path(path)) }
        overtaken? || (@overtaken = is_gone || @texts.each_key.any? { |path| differs?(path) })
      end

      # The earliest that a file may have changed in this round, other than by its tests.
      def first_at = overtaken?.then { @first_at }

      # Whether this round follows only from files that changed during the last, which its tests may have written.
      def echo? = @echoes.positive?

      # Returns the paths that were saved during the round, or else waits for some.
      def await
        settle
        saved = during_the_round
        return saved if saved.any? || @overtaken

        @echoes = 0
        saved = after_the_round while saved.empty?
        saved
      end

      private

      # What tests have written is put back with its old time, or removed.
      def during_the_round
        code, others = @seen.partition { |path| @texts.key?(path) }
        code.select! { |path| differs?(path) }
        others.select! { |path| modified_at(path)&.>=(@began - DELAY_SECONDS) }
        @echoes = code.any? || @overtaken || new_code? ? 0 : @echoes + 1
        @echoes > MOST_ECHOES ? [] : code + others
      end

      # A source or test that the round did not know of. One that goes while they are being listed is news too.
      def new_code?
        return false if @seen.empty?

        project = Project.new(@settings)
        (project.source_paths | project.test_paths).any? { |path| !@texts.key?(path) }
      rescue Errno::ENOENT
        true
      end

      def after_the_round
        @seen = []
        sleep POLL_SECONDS while listen.empty?
        settle
        @seen
      end

      def settle = loop { break if sleep(QUIET_SECONDS) && listen.empty? }

      def listen = @folders.changes.select { |path| matters?(path) }.tap { |paths| @seen |= paths }

      def matters?(path)
        @texts.key?(path) ||
          !(path.match?(OF_EDITORS) || output?(path) || path.start_with?(@cache) || @files.left_out?(path))
      end

      # A folder of sources may be called `log` too.
      def output?(path)
        path.b.match?(MutagenWorker::Changes::NOT_STATE) && !path.end_with?(".rb") &&
          Dir.glob("*.rb", base: @project.path(path)).empty?
      end

      def differs?(path) = text(path) != @texts[path]

      def text(path)
        File.binread(@project.path(path))
      rescue SystemCallError
        nil
      end

      def modified_at(path)
        File.mtime(@project.path(path))
      rescue SystemCallError
        nil
      end
    end
  end
end
