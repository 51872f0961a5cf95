# frozen_string_literal: true

require_relative "../effects"
require_relative "change_log"
require_relative "open_files"

module MutagenWorker
  # This process's part in the ChangeLog: it saves a file before changing it, and notices when a test has used a path
  # that another job is changing.
  class Changes
    # Logs, databases, and caches that libraries key by content. No test depends on these being put back.
    NOT_STATE = %r{(?:\A|/)(?:\.git|node_modules|log|coverage|bootsnap[^/]*|app/assets/builds|
                              tmp/cache/(?:assets|webpacker|shakapacker|vite)|public/(?:assets|packs-test|vite-test))
                   (?:/|\z)|\.(?:log|sqlite3?|db)(?:-\w+)*\z}xn
    MATCHING = File::FNM_PATHNAME | File::FNM_EXTGLOB | File::FNM_DOTMATCH
    MATCHES = File.method(:fnmatch?)

    # A file that is open for writing, as it was at the last seal.
    Held = Struct.new(:stamp, :time)

    # `kept` are the user's patterns for more such files.
    def initialize(places, scratch, kept)
      @places = places
      @kept = kept.map { |pattern| "#{pattern.chomp("/")}{,/**/*}".b }
      @left_as = {}
      @temporary = "#{scratch}/t/".b
      @log = ChangeLog.new(scratch)
      @owner = ChangeLog::SETUP
      @beside = []
      @others = {}
      @held = {}
      forget
    end

    # `from` is where the log stood when the first of the tasks `beside` this one began.
    def start(owner:, from:, beside:)
      @owner = owner
      @beside = beside
      @log.offset = from
      @others = {}
      @left_as = {}
      forget
      read(@log.news.reject { |record| record.owner == ChangeLog::SETUP })
      logging { inherit_held } if @held.any?
    end

    def state?(path)
      return !path.delete_prefix(@temporary).match?(NOT_STATE) if path.start_with?(@temporary)

      name = @places.spell(path) if @places.project?(path)
      !name.nil? && !name.match?(NOT_STATE) && @kept.none? { |pattern| MATCHES.call(pattern, name, MATCHING) }
    end

    def looked_at(path) = @looked[path] = true

    def listed(folder, deep:) = @listed[folder] ||= deep

    def changing(path)
      looked_at(path)
      return if @unsealed.key?(path) || !state?(path)

      logging do
        stamp = @log.before(@owner, path, @left_as[path])
        @unsealed[path] = true if stamp
        @were_there << path if stamp && stamp != ChangeLog::ABSENT && !@made.key?(path)
        @made[path] = true if stamp == ChangeLog::ABSENT
      end
    end

    def moving(from, to)
      return [from, to].each { |path| changing(path) } if state?(from) && ChangeLog.stamp(from)
      return unless state?(to) && ChangeLog.stamp(to) == ChangeLog::ABSENT

      logging { @unsealed[to] = @log.before_move(@owner, from, to) }
    end

    # After a call that may have changed files. One that was there before may be the user's to save at any moment, so
    # it is sealed at once, unless it has only been opened.
    def changed(finished:)
      seal_paths(@were_there) if finished
      @were_there = []
    end

    # After a test or a step of the setup. From here on, a change to its files is someone else's, and stays, unless
    # it still holds them open.
    # Returns whether it used a path that another job has changed.
    def seal
      read(@log.news)
      check_held
      (@others.any? && met_others?).tap { seal_closed(@unsealed.keys | @held.keys) }
    ensure
      forget
    end

    private

    # What cannot be logged is left as it is.
    def logging(&block)
      Effects.coming
      @log.locked(&block) unless @log.held?
    rescue SystemCallError
      nil
    end

    # No spy sees a write through an open file, so its time of change tells whether any job has made one.
    def check_held
      @held.each do |path, held|
        @unsealed.delete(path)
        looked_at(path) if change_time(path) != held.time
      end
    end

    # One that is not as the parent left it has another job's writes.
    def inherit_held
      @held.each { |path, held| held.time = (change_time(path) if @log.before(@owner, path) == held.stamp) }
    end

    def seal_closed(paths)
      open = paths.empty? ? [] : paths & OpenFiles.written
      @held = open.to_h { |path| [path, Held.new(ChangeLog.stamp(path), change_time(path))] }
      seal_paths(paths - open)
    end

    def change_time(path)
      ChangeLog::LSTAT.call(path).ctime
    rescue SystemCallError
      nil
    end

    def seal_paths(paths)
      logging { paths.each { |path| @left_as[path] = @log.after(@owner, path) } } if paths.any?
      paths.each { |path| @unsealed.delete(path) }
    end

    def forget
      @unsealed = {}
      @were_there = []
      @made = {}
      @looked = {}
      @listed = {}
    end

    # Its own include those of the processes that it has started.
    def read(records)
      records.each do |record|
        if record.owner == @owner
          record.kind == "after" ? @unsealed.delete(record.path) : @unsealed[record.path] = true
        elsif record.owner > @owner || record.owner == ChangeLog::SETUP || @beside.include?(record.owner)
          @others[record.path] = true
        end
      end
    end

    def met_others?
      return true if [@looked, @unsealed].any? { |paths| paths.keys.any? { |path| @others.key?(path) } }

      @listed.to_a.any? do |folder, deep|
        inside = "#{folder}/".b
        @others.any? { |path, _| path.start_with?(inside) && (deep || !path.index("/", inside.size)) }
      end
    end
  end
end
