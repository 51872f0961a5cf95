# frozen_string_literal: true

require "etc"
require "fileutils"
require "open3"
require "socket"
require "tmpdir"

# A PostgreSQL server of the specs' own, on loopback. It starts on first use and stops with the suite.
class PostgresServer
  # Neither is a superuser. The first may create databases, and the second may not.
  CREATOR = "creator"
  TENANT = "tenant"

  def self.instance = @instance ||= new.tap(&:start)
  def self.stop = @instance&.stop

  def start
    @folder = Dir.mktmpdir("mutagen-postgres")
    FileUtils.chown(owner.uid, owner.gid, @folder)
    @port = TCPServer.open("127.0.0.1", 0) { |socket| socket.addr[1] }
    run("initdb", "--pgdata", @folder, "--username", "postgres", "--auth", "trust", "--no-sync", "--encoding", "UTF8")
    listen
    query("CREATE ROLE #{CREATOR} LOGIN CREATEDB; CREATE ROLE #{TENANT} LOGIN")
  end

  def stop
    run("pg_ctl", "stop", "--pgdata", @folder, "--mode", "immediate")
    FileUtils.rm_rf(@folder)
  end

  def while_down
    run("pg_ctl", "stop", "--pgdata", @folder, "--mode", "fast")
    yield
  ensure
    listen
  end

  def environment(user = CREATOR) = { "PGHOST" => "127.0.0.1", "PGPORT" => @port.to_s, "PGUSER" => user }

  def query(sql, database: "postgres")
    run("psql", "-XAtq", "-h", "127.0.0.1", "-p", @port.to_s, "-U", "postgres", "-d", database, "-c", sql).split("\n")
  end

  def databases(prefix) = query("SELECT datname FROM pg_database ORDER BY 1").select { _1.start_with?(prefix) }

  private

  def listen
    run("pg_ctl", "start", "--wait", "--pgdata", @folder, "--log", File.join(@folder, "log"), "--options",
        "-h 127.0.0.1 -p #{@port} -k '' -c fsync=off -c full_page_writes=off")
  end

  # The server refuses to run as root.
  def owner = @owner ||= Process.uid.zero? ? Etc.getpwnam("nobody") : Etc.getpwuid

  # Debian keeps the server's programs off the PATH.
  def program(name) = Dir["/usr/lib/postgresql/*/bin/#{name}"].max_by { _1[/\d+/].to_i } || name

  def run(name, *arguments)
    user = Process.uid.zero? ? { uid: owner.uid, gid: owner.gid } : {}
    output, status = Open3.capture2e({ "LC_ALL" => "C", "HOME" => @folder }, program(name), *arguments,
                                     chdir: @folder, **user)
    raise "#{name} failed:\n#{output}" unless status.success?

    output
  end
end

RSpec.configure { |config| config.after(:suite) { PostgresServer.stop } }
