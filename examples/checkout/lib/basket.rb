# frozen_string_literal: true

require_relative "shipping"

# Prices are in cents.
class Basket
  Line = Struct.new(:price, :quantity)

  MEMBER_DISCOUNT_PERCENT = 10

  def initialize(member: false)
    @member = member
    @lines = []
  end

  def add(price, quantity: 1)
    @lines << Line.new(price, quantity)
    self
  end

  def subtotal
    @lines.sum { |line| line.price * line.quantity }
  end

  def discount
    @member ? subtotal * MEMBER_DISCOUNT_PERCENT / 100 : 0
  end

  def total
    subtotal - discount + Shipping.cost(subtotal)
  end

  def loyalty_points
    subtotal / 100
  end
end
