# frozen_string_literal: true

module Shipping
  FLAT_RATE = 495
  FREE_FROM = 5000

  def self.cost(subtotal)
    subtotal >= FREE_FROM ? 0 : FLAT_RATE
  end
end
