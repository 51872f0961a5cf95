# frozen_string_literal: true

module MutagenWorker
  module Rails
    # Compiles ahead of time the views that tests have rendered. Rails compiles a template once for each set of
    # locals, which only rendering reveals, so every worker adds what it compiles to a list that the run shares.
    class Templates
      def initialize(list)
        @list = list
        @listed = {}
      end

      def record
        templates = self
        hook = Module.new do
          define_method(:compile) { |container| super(container).tap { templates.note(self) } }
          private :compile
        end
        ::ActiveSupport.on_load(:action_view) { ::ActionView::Template.prepend(hook) }
      end

      def note(template)
        return unless template.virtual_path && File.file?(template.identifier)

        line = [template.identifier, template.virtual_path, template.format, template.variant, *template.locals]
        line = line.join("\t")
        File.write(@list, "#{line}\n", mode: "a") unless @listed[line]
        @listed[line] = true
      end

      def recorded
        lines = File.exist?(@list) ? File.readlines(@list, chomp: true, encoding: "UTF-8").uniq : []
        lines.each { |line| @listed[line] = true }
      end

      def compile(line)
        file, virtual_path, format, variant, *locals = line.split("\t", -1)
        details = { formats: [format], variants: [variant] }.transform_values { _1.reject(&:empty?).map(&:to_sym) }
        lookup = ::ActionView::LookupContext.new(view_paths, details.reject { |_, values| values.empty? })
        # Made first, as loading Action View empties the caches of templates.
        view = view_class.new(lookup, {}, nil)
        prefix, _, name = virtual_path.rpartition("/")
        found = lookup.find_all(name.delete_prefix("_"), [prefix], name.start_with?("_"), locals.map(&:to_sym))
        found.find { _1.identifier == file }&.send(:compile!, view)
      end

      private

      def view_paths = ::ActionController::Base.view_paths

      # All views share the class that holds compiled templates.
      def view_class
        lookup = ::ActionView::LookupContext
        finder = (lookup.respond_to?(:view_context_class) ? lookup : lookup::DetailsKey).method(:view_context_class)
        finder.arity.zero? ? finder.call : finder.call(::ActionView::Base)
      end
    end
  end
end
