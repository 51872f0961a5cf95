# frozen_string_literal: true

module Archivable
  extend ActiveSupport::Concern

  included do
    scope :listed, -> { where(archived_at: nil) }
    validates :stock, numericality: { equal_to: 0 }, if: :archived_at
  end
end
