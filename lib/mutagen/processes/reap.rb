# frozen_string_literal: true

# The main script of Reaper's process: `ruby reap.rb SCRATCH VARIABLE LIMIT`.

require "fileutils"
require_relative "process_table"

scratch, variable, limit = ARGV
marks = { mark: "#{variable}=#{scratch}", limit: limit }
table = Mutagen::Processes::ProcessTable
patience = 30
groups = {}
spared = kept = nil

Process.setproctitle("mutagen reaper")
%w[INT TERM HUP].each { |name| trap(name, "IGNORE") }

$stdin.each_line do |line|
  what, pid = line.split
  case what
  when "watch" then groups[pid.to_i] = true
  when "forget" then groups.delete(pid.to_i)
  when "spare" then spared = pid&.to_i
  when "keep" then kept = pid.to_i
  end
end

table.kill_all(groups.keys - [spared, kept], **marks, except: [spared, kept].compact)
(patience * 100).times { spared && table.alive?(spared) ? sleep(0.01) : break }
table.kill_all([spared].compact, **marks, except: kept)
FileUtils.rm_rf(scratch)
