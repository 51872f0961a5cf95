# frozen_string_literal: true

require "test_helper"

class OrderTest < ActiveSupport::TestCase
  test "a small order pays for shipping" do
    assert_equal 2999, orders(:small).total_cents
  end

  test "a large order ships free" do
    assert_equal 6250, orders(:large).total_cents
  end

  test "starts as placed and takes its books from the stock" do
    assert_predicate books(:middlemarch).orders.create!(quantity: 3), :placed?
    assert_equal 7, books(:middlemarch).reload.stock
  end
end
