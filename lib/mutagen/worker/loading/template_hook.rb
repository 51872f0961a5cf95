# frozen_string_literal: true

module MutagenWorker
  # Gives Action View's handlers other source for a template, as LoadHook gives Ruby for a file. ViewComponent compiles
  # with the same handlers. Whatever else reads the file, such as an error page, finds it as it is.
  module TemplateHook
    FILE = /\.(?:erb|jbuilder)\z/
    NAME = Module.instance_method(:name)
    # Taken early, since a test may have faked the file system.
    READ = File.method(:binread)
    REALPATH = File.method(:realpath)

    # Sees each handler as it is registered, be it Rails' own or a gem's.
    module Registry
      def register_template_handler(*extensions, handler)
        wanted = extensions.any? { |extension| FILE.match?(".#{extension}") }
        handler.singleton_class.prepend(Handler) if wanted && !handler.frozen?
        super
      end
    end

    # Stands before a handler.
    module Handler
      def call(template, source = nil)
        source &&= TemplateHook.source_for(template.identifier, source) if template.respond_to?(:identifier)
        super
      end
    end

    # An edit to a template's file changes its digest, so that no cached fragment stands in for it. Ours leave the file
    # alone, so each process has digests of its own instead.
    module Digests
      RUN = Random.urandom(8).unpack1("H*")

      def digest(...)
        shared = super
        shared.to_s.empty? ? shared : ::ActiveSupport::Digest.hexdigest("#{shared} #{RUN} #{Process.pid}")
      end
    end

    class << self
      # `paths` are the real paths of the files that have other source. The block gets a template's, and gives that.
      def install(paths, &text_for)
        @paths = paths.grep(FILE).to_h { |path| [path, true] }
        @text_for = text_for
        watch_for_action_view if @paths.any?
      end

      # Rails may have cut an encoding comment off the start, and ViewComponent the spaces off the end. A template
      # that some other gem has rewritten is left alone.
      def source_for(identifier, source)
        candidates(identifier.to_s).each do |path|
          before, found, after = READ.call(path).partition(source.b)
          next if found.empty? || !after.strip.empty?

          return @text_for.call(path).b.delete_prefix(before).delete_suffix(after).force_encoding(source.encoding)
        end
        source
      rescue SystemCallError
        source
      end

      private

      def watch_for_action_view
        return join(::ActionView::Template::Handlers) if action_view_loaded?

        trace = TracePoint.new(:class) do |point|
          next unless NAME.bind_call(point.self) == "ActionView::Template::Handlers"

          trace.disable
          extend_action_view(point.self)
        end
        trace.enable
      end

      def action_view_loaded? = $LOADED_FEATURES.any? { |file| file.end_with?("/action_view/template/handlers.rb") }

      def extend_action_view(handlers)
        handlers.prepend(Registry)
        ::ActiveSupport.on_load(:action_view) { ::ActionView::Digestor.singleton_class.prepend(Digests) }
      end

      def join(handlers)
        extend_action_view(handlers)
        %i[erb jbuilder].filter_map { ::ActionView::Template.registered_template_handler(_1) }
                        .each { |handler| handler.singleton_class.prepend(Handler) }
      end

      # Older ViewComponents name the component's class, beside which or in whose folder its templates lie.
      def candidates(identifier)
        path = REALPATH.call(identifier).b
        return [path].select { @paths.key?(_1) } unless path.end_with?(".rb")

        stem = path.delete_suffix(".rb")
        @paths.keys.select { |template| template.start_with?("#{stem}.", "#{stem}/") }
      end
    end
  end
end
