# frozen_string_literal: true

require "tmpdir"
require_relative "../../activation/request"

module Mutagen
  class CLI
    module Commands
      # Runs a command whose Ruby processes all load the mutated files, and gives its exit status.
      class Exec < Command
        LIBRARY = File.expand_path("../../..", __dir__)

        def call
          ids, command = ids_and_command
          request = Activation::Request.of(ids.join(","))
          raise UsageError, "expected `mutagen exec ID[,ID...] -- COMMAND`" if request.empty? || command.empty?

          prepared, paths = request.prepare(project, selector)
          Dir.mktmpdir("mutagen-exec-") do |folder|
            Files.write!(File.join(folder, "sources"), prepared)
            wait_for(start(command, request, folder)).tap { warn_of_unloaded(paths, folder) unless request.tracking }
          end
        end

        private

        def ids_and_command
          dashes = arguments.index("--")
          dashes ? [arguments.take(dashes), arguments.drop(dashes + 1)] : [arguments.take(1), arguments.drop(1)]
        end

        # RUBYOPT cannot hold a path with a space, so the library is found through RUBYLIB.
        def start(command, request, folder)
          environment = {
            "MUTAGEN_MUTANTS" => request.ids.join(","), "MUTAGEN_PREPARED" => folder, "MUTAGEN_ROOT" => project.root,
            "RUBYLIB" => [LIBRARY, *ENV.fetch("RUBYLIB", nil)].join(File::PATH_SEPARATOR),
            "RUBYOPT" => "-rmutagen/activate #{ENV.fetch("RUBYOPT", "")}",
            # Spring's server was started without the mutants.
            "DISABLE_SPRING" => "1"
          }
          Process.spawn(environment, *command)
        rescue SystemCallError => e
          raise UsageError, "cannot run #{command.first}: #{Error.reason(e)}"
        end

        # A terminal sends Ctrl-C to the command itself, and a console must not get it twice.
        def wait_for(pid)
          previous = %w[INT TERM HUP].to_h do |name|
            [name, trap(name) { Process.kill(name, pid) unless name == "INT" && console.input.tty? }]
          end
          status = Process.wait2(pid).last
          status.exitstatus || (128 + status.termsig)
        ensure
          previous&.each { |name, handler| trap(name, handler) }
        end

        def warn_of_unloaded(paths, folder)
          record = File.join(folder, "loaded")
          (paths - (File.exist?(record) ? File.binread(record).split("\0") : [])).each do |path|
            name = project.relative(path.dup.force_encoding(Encoding::UTF_8))
            console.warning("the command never required #{name}, so no mutant there was active")
          end
        end
      end
    end
  end
end
