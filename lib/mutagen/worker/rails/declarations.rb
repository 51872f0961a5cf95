# frozen_string_literal: true

require_relative "../probes/spy"
require_relative "../probes/uses"

module MutagenWorker
  module Rails
    # Notes which lines declare callbacks and validations, and which tests those lines could matter to.
    #
    # A line is tied to the class and the chain that it added to, and not to its entry: an heir may skip or replace
    # the entry, and still be changed by an edit of the line.
    class Declarations
      # Rails' own validators that define no methods.
      PLAIN = /\AActive(?:Model|Record)::Validations::
               (?:Absence|Comparison|Exclusion|Format|Inclusion|Length|Numericality|Presence|Uniqueness)Validator\z/x
      VALIDATION_MACROS = %r{/active_(?:model|record)/validations/}
      # Past one of these, the stack only shows who caused a file to load.
      BODY = /\A<(?:top|main|class:|module:)/
      CLASS_OF = Kernel.instance_method(:class)
      VARIABLE = Kernel.instance_method(:instance_variable_get)
      IS_A = Module.instance_method(:===)
      INHERITS = Module.instance_method(:<=)

      # A place is "PATH:LINE". @lines holds whether each has added only plain validators.
      def initialize(places, sources)
        @places = places
        @sources = sources
        @lines = {}
        @chains = {}
        @lookups = {}
        @validators = {}.compare_by_identity
        @on_objects = false
      end

      def watch(definitions)
        definitions.on("ActiveSupport::Callbacks") { |callbacks| watch_runs(callbacks) }
        definitions.on("ActiveSupport::Callbacks::ClassMethods") do |macros|
          Spy.before(macros, :set_callback) { |owner, (chain, *filters)| declared(owner, chain.to_sym, filters) }
          Spy.before(macros, :get_callbacks) { |owner, (chain)| reflected(owner, chain.to_sym) if inspecting? }
        end
        definitions.on("ActiveModel::Validations::ClassMethods") do |macros|
          Spy.before(macros, :validators, :validators_on) { |owner| reflected(owner, :validate) }
        end
        definitions.on("ActiveModel::EachValidator") { |validator| watch_validator(validator) }
      end

      private

      def watch_runs(callbacks)
        Spy.around(callbacks, [:run_callbacks], proc { |object, (chain)| ran(object, chain.to_sym) },
                   proc { |object, (chain), result| raised(object) if chain == :validate && failed?(result) })
      end

      def watch_validator(validator)
        check = proc do |own, (record), result, before|
          place = @validators[own] if Uses.tracing
          Uses.note("objected:#{place}") if place && (failed?(result) || before.nil? || before != errors_of(record))
        end
        Spy.around(validator, [:validate], proc { |_, (record)| errors_of(record) if Uses.tracing }, check)
      end

      def failed?(result) = Spy::FAILED.equal?(result)

      # Nil if the record keeps them in a way of its own.
      def errors_of(record)
        errors = VARIABLE.bind_call(record, :@errors)
        errors.size if IS_A.bind_call(::ActiveModel::Errors, errors)
      end

      def declared(owner, chain, filters)
        place, macro = declaring_line
        return unless place

        ((@chains[chain] ||= {}.compare_by_identity)[owner] ||= []) << place
        @lookups.delete(chain)
        @on_objects ||= owner.singleton_class?
        validator = filters.first if macro.match?(VALIDATION_MACROS) && plain?(filters.first)
        @validators[validator] = place if validator
        announce(place, !validator.nil?)
      end

      def plain?(filter) = Spy.name_of(CLASS_OF.bind_call(filter))&.match?(PLAIN)

      def announce(place, plain)
        @lines[place] = plain && @lines.fetch(place, true)
        return unless Uses.tracing

        Uses.note("callback:#{place}")
        @lines[place] ? Uses.note("validator:#{place}") : Uses.retract("validator:#{place}")
      end

      # The line, and the file of the method that it called.
      def declaring_line
        macro = ""
        caller_locations.each do |frame|
          path = @sources.asked_for[frame.path]
          return ["#{@places.spell(path)}:#{frame.lineno}", macro] if @places.source?(path)
          break if frame.label&.match?(BODY)

          macro = frame.path.to_s.b unless frame.path&.end_with?("/option_merger.rb")
        end
        nil
      end

      def ran(object, chain)
        return unless Uses.tracing && @chains.key?(chain)

        owner = CLASS_OF.bind_call(object)
        places = (@lookups[chain] ||= {}.compare_by_identity)[owner] ||= places_for(owner, chain)
        places = places_where(chain) { |declarer| IS_A.bind_call(declarer, object) } if @on_objects
        Uses.note_for(places) { consulted(places) }
      end

      # A validator's `if:` may be what raised.
      def raised(object) = reflected(CLASS_OF.bind_call(object), :validate)

      # Rails also fetches a chain in order to change it.
      def inspecting? = Uses.testing && caller_locations(1, 12).none? { _1.base_label.match?(/_callback\z|\A__update/) }

      def reflected(owner, chain)
        return unless Uses.tracing

        places = places_for(owner, chain)
        consulted(places).each { |name| Uses.note(name) }
        (places & @validators.values).each { |place| Uses.note("objected:#{place}") }
      end

      # A line that turns out to add more than validators may have been journaled as a validator already.
      def consulted(places)
        mixed = places.reject { |place| @lines[place] } & @validators.values
        places.map { |place| "consulted:#{place}" } + mixed.map { |place| "objected:#{place}" }
      end

      def places_for(owner, chain) = places_where(chain) { |declarer| INHERITS.bind_call(owner, declarer) }

      def places_where(chain) = @chains.fetch(chain, {}).to_a.flat_map { |owner, places| yield(owner) ? places : [] }
    end
  end
end
