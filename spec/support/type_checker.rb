# frozen_string_literal: true

# RBS's runtime checker: each call that a spec makes in its own process is held against the method's signature.
class TypeChecker
  # Fails any example in which a call broke its signature, even if the code under test rescued the error.
  def self.watch(config, folder)
    checker = new(folder)
    TracePoint.trace(:end) { |event| checker.hook(event.self) }
    config.around do |example|
      errors = []
      trace = TracePoint.trace(:raise) { errors << _1.raised_exception if checker.error?(_1.raised_exception) }
      example.run
      trace.disable
      raise errors.map(&:message).uniq.join("\n") if errors.any?
    end
  end

  def initialize(folder)
    @folder = folder
    @namespaces = Dir["*.rbs", base: folder].map { File.basename(_1, ".rbs") }
  end

  def error?(exception) = @tester && exception.is_a?(RBS::Test::Tester::TypeError)

  # What Struct.new and the extension define has no `end` of its own, so it is hooked with the module that holds it.
  def hook(holder)
    name = Module.instance_method(:name).bind_call(holder)
    return unless name && @namespaces.include?(name[/\w+/].downcase)

    [holder, *loaded_modules_in(holder)].select { declarations.modules.key?(_1.name) }.each do |declared|
      tester.install!(declared, sample_size: 100, unchecked_classes: [])
    end
  end

  private

  # A constant whose file is being autoloaded is listed before it is defined.
  def loaded_modules_in(holder)
    names = holder.constants(false).select { !holder.autoload?(_1) && holder.const_defined?(_1, false) }
    names.map { holder.const_get(_1) }.grep(Module)
  end

  # Most spec files load none of the gem, and so need not wait for RBS.
  def declarations
    @declarations ||= begin
      require_relative "../../bin/support/signatures/declarations"
      require "rbs/test"
      Signatures::Declarations.new(@folder)
    end
  end

  def tester = @tester ||= RBS::Test::Tester.new(env: declarations.environment)
end
