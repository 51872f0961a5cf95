# frozen_string_literal: true

class Order < ApplicationRecord
  FREE_SHIPPING_FROM = 5000
  SHIPPING = 499

  belongs_to :book

  enum :status, { placed: 0, shipped: 1 }

  validate :enough_stock, on: :create
  after_create :take_from_stock

  def total_cents
    subtotal = book.price_cents * quantity
    subtotal >= FREE_SHIPPING_FROM ? subtotal : subtotal + SHIPPING
  end

  private

  def enough_stock
    errors.add(:quantity, :too_many) if quantity > book.stock
  end

  def take_from_stock
    book.update!(stock: book.stock - quantity)
  end
end
