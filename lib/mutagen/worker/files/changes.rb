# frozen_string_literal: true

require_relative "change_log"

module MutagenWorker
  # This process's part in the ChangeLog: it saves a file before changing it, and notices when a test has used a path
  # that another job is changing.
  class Changes
    # Logs, databases, and caches that libraries key by content. No test depends on these being put back.
    NOT_STATE = %r{(?:\A|/)(?:\.git|node_modules|log|coverage|bootsnap[^/]*|app/assets/builds|
                              tmp/cache/(?:assets|webpacker|shakapacker|vite)|public/(?:assets|packs-test|vite-test))
                   (?:/|\z)|\.(?:log|sqlite3?|db)(?:-\w+)*\z}xn

    def initialize(places, scratch)
      @places = places
      @temporary = "#{scratch}/t/".b
      @log = ChangeLog.new(scratch)
      @owner = ChangeLog::SETUP
      @beside = []
      @others = {}
      forget
    end

    # `from` is where the log stood when the first of the tasks `beside` this one began.
    def start(owner:, from:, beside:)
      @owner = owner
      @beside = beside
      @log.offset = from
      @others = {}
      forget
      read(@log.news.reject { |record| record.owner == ChangeLog::SETUP })
    end

    def looked_at(path) = @looked[path] = true

    def listed(folder, deep:) = @listed[folder] ||= deep

    def changing(path)
      looked_at(path)
      return if @unsealed.key?(path) || !state?(path)

      @unsealed[path] = true
      @log.locked { @log.before(@owner, path) }
    rescue SystemCallError
      nil # It is then left as it is.
    end

    # After a test or a step of the setup. From here on, a change to its files is someone else's, and stays.
    # Returns whether it used a path that another job has changed.
    def seal
      read(@log.news) unless @owner == ChangeLog::SETUP
      @log.locked { @unsealed.each_key { |path| @log.after(@owner, path) } } if @unsealed.any?
      @others.any? && met_others?
    ensure
      forget
    end

    private

    def forget
      @unsealed = {}
      @looked = {}
      @listed = {}
    end

    def state?(path)
      return !path.delete_prefix(@temporary).match?(NOT_STATE) if path.start_with?(@temporary)

      @places.project?(path) && !@places.spell(path).match?(NOT_STATE)
    end

    # Its own include those of the processes that it has started.
    def read(records)
      records.each do |record|
        if record.owner == @owner
          record.kind == "before" ? @unsealed[record.path] = true : @unsealed.delete(record.path)
        elsif record.owner > @owner || record.owner == ChangeLog::SETUP || @beside.include?(record.owner)
          @others[record.path] = true
        end
      end
    end

    def met_others?
      return true if [@looked, @unsealed].any? { |paths| paths.any? { |path, _| @others.key?(path) } }

      @listed.any? do |folder, deep|
        inside = "#{folder}/".b
        @others.any? { |path, _| path.start_with?(inside) && (deep || !path.index("/", inside.size)) }
      end
    end
  end
end
