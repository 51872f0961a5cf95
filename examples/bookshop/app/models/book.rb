# frozen_string_literal: true

class Book < ApplicationRecord
  include Archivable

  has_many :orders, dependent: :destroy

  validates :title, presence: true
  validates :price_cents, numericality: { greater_than: 0 }

  before_save { self.slug = title.parameterize }

  scope :by_title, -> { order(:title) }
end
