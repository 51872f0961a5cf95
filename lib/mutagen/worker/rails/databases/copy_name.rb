# frozen_string_literal: true

module MutagenWorker
  module Rails
    class Databases
      # The name of a slot's database, which also equals that of the original. Libraries such as DatabaseCleaner look
      # for a pool by the name in database.yml, and move ActiveRecord::Base there if they find none.
      class CopyName < String
        def initialize(name, original)
          super(name)
          @original = original
        end

        def ==(other) = super || @original == other
      end
    end
  end
end
