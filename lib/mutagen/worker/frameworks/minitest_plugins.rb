# frozen_string_literal: true

module MutagenWorker
  module Frameworks
    # Takes `Minitest.run` as far as the start of its plugins, since each version finds and starts them in its own way.
    module MinitestPlugins
      class << self
        attr_reader :starting

        def start(seed)
          ::Minitest.singleton_class.prepend(self)
          @starting = true
          catch(self) { ::Minitest.run(["--seed", seed.to_s]) }
        ensure
          @starting = false
          ::Minitest.reporter = nil
        end
      end

      def init_plugins(options) = super.tap { throw MinitestPlugins if MinitestPlugins.starting }
    end
  end
end
