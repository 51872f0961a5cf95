# frozen_string_literal: true

# Loaded into the plain suite through RUBYOPT. It notes each time a test framework's runner comes to its end, since
# status 0 alone cannot tell a green suite from one that `exit` cut short.
log = ENV.fetch("ORACLE_WITNESS")
witness = lambda do
  Module.new do
    define_method(:run) do |*arguments|
      # Minitest runs from an at_exit hook, so it also runs the few tests that were loaded before an `exit`.
      note = $!.is_a?(SystemExit) ? "finished after exit" : "finished" # rubocop:disable Style/SpecialGlobalVars
      super(*arguments).tap { File.write(log, "#{note}\n", mode: "a") }
    end
  end
end

name_of = Module.instance_method(:name)
runners = { "RSpec::Core::Runner" => :itself, "Test::Unit::AutoRunner" => :itself, "Minitest" => :singleton_class }
TracePoint.trace(:class) do |event|
  owner = runners.delete(name_of.bind_call(event.self))
  event.self.public_send(owner).prepend(witness.call) if owner
end
