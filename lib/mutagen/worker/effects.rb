# frozen_string_literal: true

module MutagenWorker
  # Says that the project is about to do what outlasts its process, or belongs to one run: write a file, start a
  # program, choose a database or compile a view. A standby goes no further.
  module Effects
    class << self
      attr_writer :listener

      def coming = @listener&.call
    end

    @listener = nil
  end
end
