# frozen_string_literal: true

# Rails 6.1 has only the keyword form of `enum`, which Rails 8 has dropped.
if Rails::VERSION::MAJOR < 7
  ActiveSupport.on_load(:active_record) do
    def self.enum(name, values) = super(name => values)
  end
end
