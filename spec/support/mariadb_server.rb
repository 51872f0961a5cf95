# frozen_string_literal: true

require "etc"
require "fileutils"
require "open3"
require "tmpdir"
require_relative "project_helpers"

# A MariaDB server of the specs' own, on a socket file. It starts on first use and stops with the suite.
class MariadbServer
  include ProjectHelpers

  def self.instance = @instance ||= new.tap(&:start)
  def self.stop = @instance&.stop

  def start
    @folder = Dir.mktmpdir("mutagen-mariadb")
    options = ["--no-defaults", "--datadir=#{@folder}/data", "--user=#{Etc.getpwuid.name}", "--innodb-log-file-size=8M"]
    run("mariadb-install-db", *options, "--auth-root-authentication-method=normal", "--skip-test-db")
    @pid = spawn({ "PATH" => "#{ENV.fetch("PATH")}:/usr/sbin" }, "mariadbd", *options, "--socket=#{socket}",
                 "--skip-networking", "--innodb-flush-log-at-trx-commit=0", %i[out err] => "#{@folder}/log")
    eventually("MariaDB to start") { File.socket?(socket) }
  end

  def stop
    Process.kill(:KILL, @pid)
    Process.wait(@pid)
    FileUtils.rm_rf(@folder)
  end

  def socket = "#{@folder}/socket"

  def query(sql) = run("mariadb", "--no-defaults", "-N", "-u", "root", "-S", socket, "-e", sql).split("\n")

  def databases(prefix) = query("SHOW DATABASES").select { _1.start_with?(prefix) }

  private

  def run(*command)
    output, status = Open3.capture2e(*command)
    status.success? ? output : raise("#{command.first} failed:\n#{output}")
  end
end

RSpec.configure { |config| config.after(:suite) { MariadbServer.stop } }
